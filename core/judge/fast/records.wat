;; The fast path's inner loop: it matches records against a template, and stores the code of each record's board.
;; `matcher.ts` explains steps, and describes the memory that this module reads. After a change, run `npm run assemble`.
;;
;; Stopping at a record is always safe, because the parser then reads it. So whatever is unusual makes this stop.
(module
  (memory (export "memory") 7)

  ;; Matches records from the address $start, until one does not match or would pass $end. It stores their codes from
  ;; the address $out, and returns how many there are and the address after the last one.
  ;;
  ;; $stepsEnd is the address after the template's last step. $cellBits is a bitboard of the cells that have a slot.
  ;; $empty is the byte that stands for an empty cell.
  (func (export "read")
    (param $stepsEnd i32) (param $cellBits i32) (param $empty i32) (param $start i32) (param $end i32) (param $out i32)
    (result i32 i32)
    (local $bytes v128)     ;; 16 bytes of input
    (local $cells v128)     ;; the record's cells so far, in lanes 0 to 8
    (local $step i32)       ;; the address of the current step
    (local $at i32)         ;; the address of the next byte of input
    (local $slotStart i32)  ;; the address in the input at which the step's slot begins
    (local $byte i32)       ;; the step's kind of slot, and then the byte of an optional cell
    (local $isPiece i32)
    (local $xs i32)         ;; the bitboard of X
    (local $os i32)         ;; the bitboard of O
    (local $count i32)

    (block $stop (loop $records
      (local.set $at (local.get $start))
      (local.set $step (i32.const 2048))
      (local.set $cells (v128.const i64x2 0 0))

      (loop $steps
        ;; Stop if the input differs from the step's `expected` in any lane of its `mask`.
        (local.set $bytes (v128.load (local.get $at)))
        (br_if $stop (v128.any_true (v128.and
          (v128.xor (local.get $bytes) (v128.load (local.get $step)))
          (v128.load offset=16 (local.get $step)))))
        ;; Move on by the step's `length`.
        (local.set $at (local.tee $slotStart (i32.add (local.get $at) (i32.load8_u offset=48 (local.get $step)))))

        ;; Match the step's slot, according to its `slotKind`. Kind 0 means that there is none.
        (block $slot
          (br_if $slot (i32.eqz (local.tee $byte (i32.load8_u offset=49 (local.get $step)))))

          ;; Kind 1 is an optional cell. The next byte is either a piece, which is consumed, or the separator after an
          ;; empty cell. Letters are 64 or above, and commas, tabs and line ends are below, so a shift tells them apart.
          ;; A bar is above 64 too, so it is taken for a piece, and the record then fails to match.
          (if (i32.eq (local.get $byte) (i32.const 1)) (then
            (local.set $isPiece (i32.shr_u (local.tee $byte (i32.load8_u (local.get $at))) (i32.const 6)))
            (local.set $at (i32.add (local.get $at) (local.get $isPiece)))
            (local.set $bytes (i8x16.splat (select (local.get $byte) (local.get $empty) (local.get $isPiece))))
            (br $slot)))

          ;; Kind 2 is a number. It must have 1 to 8 digits, because nine digits could be a board.
          (if (i32.eq (local.get $byte) (i32.const 2)) (then
            (loop $digits
              (if (i32.lt_u (i32.sub (i32.load8_u (local.get $at)) (i32.const 0x30)) (i32.const 10)) (then
                (local.set $at (i32.add (local.get $at) (i32.const 1)))
                (br $digits))))
            (br_if $slot
              (i32.lt_u (i32.sub (local.get $at) (i32.add (local.get $slotStart) (i32.const 1))) (i32.const 8)))
            (br $stop)))

          ;; Kind 3 is words. They end at the first byte that the next step expects.
          (local.set $at (call $skipWords (local.get $at) (i32.load8_u offset=64 (local.get $step))))
          (br_if $stop (i32.eqz (local.get $at))))

        ;; Copy the cells that this step has read into $cells, from the lanes that its `cellLanes` name.
        (local.set $cells
          (v128.or (local.get $cells) (i8x16.swizzle (local.get $bytes) (v128.load offset=32 (local.get $step)))))
        (br_if $steps (i32.lt_u (local.tee $step (i32.add (local.get $step) (i32.const 64))) (local.get $stepsEnd))))

      ;; The bytes past $end are left over from earlier blocks, so a match that used any of them does not count.
      (br_if $stop (i32.gt_u (local.get $at) (local.get $end)))

      ;; Make the cells lower case, and compare them with "x" and "o" to get the two bitboards.
      (local.set $bytes (v128.or (local.get $cells) (i8x16.splat (i32.const 0x20))))
      (local.set $xs (i8x16.bitmask (i8x16.eq (local.get $bytes) (i8x16.splat (i32.const 0x78)))))
      (local.set $os (i8x16.bitmask (i8x16.eq (local.get $bytes) (i8x16.splat (i32.const 0x6f)))))
      ;; Stop at a board without pieces. It may be a spreadsheet's padding, and only the parser can tell.
      (br_if $stop (i32.eqz (i32.or (local.get $xs) (local.get $os))))
      ;; Stop unless every cell is an X, an O or empty.
      (br_if $stop (i32.ne (local.get $cellBits) (i32.or
        (i32.or (local.get $xs) (local.get $os))
        (i8x16.bitmask (i8x16.eq (local.get $cells) (i8x16.splat (local.get $empty)))))))

      ;; out[count] = BITBOARD_CODES[xs] + 2 * BITBOARD_CODES[os]. That table is at address 0, with two bytes an entry.
      (i32.store16 (i32.add (local.get $out) (i32.shl (local.get $count) (i32.const 1)))
        (i32.add
          (i32.load16_u (i32.shl (local.get $xs) (i32.const 1)))
          (i32.shl (i32.load16_u (i32.shl (local.get $os) (i32.const 1))) (i32.const 1))))
      (local.set $count (i32.add (local.get $count) (i32.const 1)))
      (local.set $start (local.get $at))
      (br $records)))

    (local.get $count) (local.get $start))

  ;; Skips a title or a label, such as `Ben against Clara`, and returns the address after it. It returns 0 if the words
  ;; could be a board or the stop word. This is a quick and stricter form of `isTitle`, and a test checks that it
  ;; accepts nothing which `isTitle` rejects.
  ;;
  ;; Each byte is looked up in the table at address 1024 (see `classOf` in `matcher.ts`). Its class is a single bit for
  ;; a byte of a word, 0 for a byte between words, and -1 for any other. The words end at class -1, or at $terminator.
  (func $skipWords (param $at i32) (param $terminator i32) (result i32)
    (local $class i32)
    (local $wordClasses i32)      ;; the classes of the current word's bytes, ORed together
    (local $realWordClasses i32)  ;; the same for all real words: those with 2+ different letters besides X and O
    (local $length i32)           ;; the length of the current word
    (local $shortRun i32)         ;; how many words in a row have had three bytes or fewer
    (local $words i32)

    (loop $bytes
      (local.set $class (i32.load offset=1024 (i32.shl (i32.load8_u (local.get $at)) (i32.const 2))))
      (local.set $at (i32.add (local.get $at) (i32.const 1)))
      (if (i32.gt_s (local.get $class) (i32.const 0)) (then
        (local.set $wordClasses (i32.or (local.get $wordClasses) (local.get $class)))
        (local.set $length (i32.add (local.get $length) (i32.const 1)))
        (br $bytes)))

      ;; This byte is not part of a word. If a word has just ended, check that word.
      (if (local.get $length) (then
        (local.set $shortRun
          (i32.mul (i32.add (local.get $shortRun) (i32.const 1)) (i32.le_u (local.get $length) (i32.const 3))))
        (local.set $words (i32.add (local.get $words) (i32.const 1)))
        (if
          (i32.or
            (i32.or
              ;; Three short words in a row could be the rows of a board, and nine words could be its cells.
              (i32.eq (local.get $shortRun) (i32.const 3))
              (i32.eq (local.get $words) (i32.const 9)))
            ;; A word with fewer than (length - 1) / 2 different symbols could be a board itself. `ccnneneec` is one,
            ;; with c for cross, n for nought and e for empty.
            (i32.lt_u
              (i32.popcnt (i32.shr_u (local.get $wordClasses) (i32.const 1)))
              (i32.shr_u (i32.sub (local.get $length) (i32.const 1)) (i32.const 1))))
          (then (return (i32.const 0))))
        ;; The mask 0x7fffffe has the bits of the 26 letters.
        (if (i32.gt_u (i32.popcnt (i32.and (local.get $wordClasses) (i32.const 0x7fffffe))) (i32.const 1))
          (then (local.set $realWordClasses (i32.or (local.get $realWordClasses) (local.get $wordClasses)))))
        (local.set $wordClasses (local.tee $length (i32.const 0)))))

      ;; Go on if this byte stands between words and is not the terminator.
      (br_if $bytes (i32.and
        (i32.eqz (local.get $class))
        (i32.ne (i32.load8_u (i32.sub (local.get $at) (i32.const 1))) (local.get $terminator)))))

    ;; Return 0 if there was no real word, or if the letters are just those of "end" (0x4030) or "quit" (0x320200).
    (select
      (i32.const 0)
      (i32.sub (local.get $at) (i32.const 1))
      (i32.or
        (i32.eqz (local.get $realWordClasses))
        (i32.or
          (i32.eq (local.get $realWordClasses) (i32.const 0x4030))
          (i32.eq (local.get $realWordClasses) (i32.const 0x320200)))))))
