/**
 * Matches records against a template. The matching itself is in `records.wat`, because WebAssembly has SIMD
 * instructions that compare 16 bytes at once. This file sets up that module's memory, and compiles a template into
 * **steps** for it.
 *
 * A step matches up to 16 bytes of fixed length, and then at most one slot whose length varies. So the template
 * `⏎Game <number>⏎<cell><cell><cell>⏎…` has two steps: `⏎Game ` with the number, and then the 13 bytes that remain.
 */
import { SEPARATOR } from '../../text/cells.ts';
import { BITBOARD_CODES } from '../code.ts';
import { BUFFER_BYTES } from '../line-buffer.ts';
import { RECORDS_WASM } from './records.wasm.ts';
import { SLOT, type Template } from './template.ts';

/** Where things are in the module's memory. `records.wat` has the first three addresses as literals. */
const ADDRESS = { bitboardCodes: 0, byteClasses: 1024, steps: 2048, codes: 65_536, input: 131_072 };

/** A SIMD vector has this many bytes, which are called its lanes. */
const LANES = 16;
const STEP_BYTES = 64;
/** The offsets of a step's fields. `records.wat` has them as literals. */
const STEP = {
  /** A vector of the bytes that the input must have. */
  expected: 0,
  /** A vector with 0xff in each lane that is compared with `expected`, and 0 in the others. */
  mask: 16,
  /** A vector that says, for each of the nine cells, which lane of the input holds it, or `NO_LANE`. */
  cellLanes: 32,
  /** One byte: how many bytes of input the step matches before its slot. */
  length: 48,
  /** One byte: a value of `SLOT_KIND`. */
  slotKind: 49,
};
const NO_LANE = 0xff;
/** An optional cell is one that takes up no byte when it is empty, as in `X,,O`. */
const SLOT_KIND = { none: 0, optionalCell: 1, number: 2, words: 3 };

type ReadRecords = (
  stepsEnd: number,
  cellBits: number,
  emptyByte: number,
  start: number,
  end: number,
  codes: number,
) => [count: number, end: number];

let compiled: WebAssembly.Module | undefined;

/**
 * Gives a character's class for `$skipWords` in `records.wat`. For a letter, digit or mark, the class is a number with
 * one bit set, which stands for that symbol. It is 0 for a character between words, and -1 for any other. So the OR of
 * a word's classes has roughly one bit set for each different symbol in the word.
 */
function classOf(byte: number): number {
  const character = String.fromCharCode(byte);
  // Marks, and the UTF-8 bytes of common accented letters such as é, all get bit 0. `$skipWords` ignores that bit when
  // it counts a word's different symbols.
  if (/[-._xoXO\x80-\xbf\xc3]/.test(character)) return 1;
  // Bits 1 to 26 are for the letters, in either case, and the ten digits share bits 27 to 30.
  if (/[a-z]/i.test(character)) return 1 << (byte & 31);
  if (/\d/.test(character)) return 1 << (27 + (byte % 4));
  const standsBetweenWords = /[ :#'()/!?&]/.test(character) && !SEPARATOR.test(character);
  return standsBetweenWords ? 0 : -1;
}

export class RecordMatcher {
  /** The caller puts the file's bytes here. */
  readonly input: Uint8Array;
  readonly #memory: Uint8Array;
  readonly #read: ReadRecords;
  /** The loaded template, in the form of the first three arguments of `read` in `records.wat`. */
  #stepsEnd = 0;
  #cellBits = 0;
  #emptyByte = 0;

  constructor() {
    compiled ??= new WebAssembly.Module(Uint8Array.from(atob(RECORDS_WASM), (each) => each.charCodeAt(0)));
    const { exports } = new WebAssembly.Instance(compiled);
    const { buffer } = exports.memory as WebAssembly.Memory;
    new Uint16Array(buffer, ADDRESS.bitboardCodes).set(BITBOARD_CODES);
    new Int32Array(buffer, ADDRESS.byteClasses).set(Array.from({ length: 256 }, (_, byte) => classOf(byte)));
    this.#memory = new Uint8Array(buffer);
    this.#read = exports.read as ReadRecords;
    this.input = new Uint8Array(buffer, ADDRESS.input, BUFFER_BYTES);
  }

  /** Compiles a template into steps, in place of the one before. */
  load({ text, emptyMark }: Template): void {
    const memory = this.#memory.fill(0, ADDRESS.steps, ADDRESS.codes);
    // An optional cell that is absent is read as a dot.
    this.#emptyByte = (emptyMark || '.').charCodeAt(0);
    this.#cellBits = 0;

    let step = ADDRESS.steps;
    let lane = 0;
    for (const character of text) {
      if (lane === 0) memory.fill(NO_LANE, step + STEP.cellLanes, step + STEP.cellLanes + LANES);
      const cell = character.charCodeAt(0) - SLOT.firstCell.charCodeAt(0);
      let slotKind = SLOT_KIND.none;
      if (character === SLOT.number) {
        slotKind = SLOT_KIND.number;
      } else if (character === SLOT.words) {
        slotKind = SLOT_KIND.words;
      } else if (cell >= 0 && cell < 9) {
        if (emptyMark === '') slotKind = SLOT_KIND.optionalCell;
        this.#cellBits |= 1 << cell;
        // For an optional cell any lane will do, because `records.wat` copies that cell's byte into every lane.
        memory[step + STEP.cellLanes + cell] = lane;
      } else {
        memory[step + STEP.expected + lane] = character.charCodeAt(0);
        memory[step + STEP.mask + lane] = 0xff;
      }

      if (slotKind === SLOT_KIND.none) lane++;
      memory[step + STEP.length] = lane;
      memory[step + STEP.slotKind] = slotKind;
      this.#stepsEnd = step + STEP_BYTES;
      if (slotKind !== SLOT_KIND.none || lane === LANES) {
        step += STEP_BYTES;
        lane = 0;
      }
    }
  }

  /**
   * Matches records from `start` in `input`, until one does not match or would pass `end`. It returns their codes,
   * which the next call overwrites, and the index after the last record that matched.
   */
  read(start: number, end: number): { codes: Uint16Array; end: number } {
    const { input, codes } = ADDRESS;
    const [count, after] = this.#read(
      this.#stepsEnd,
      this.#cellBits,
      this.#emptyByte,
      input + start,
      input + end,
      codes,
    );
    return { codes: new Uint16Array(this.#memory.buffer, codes, count), end: after - input };
  }
}
