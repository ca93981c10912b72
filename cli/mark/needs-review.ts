/**
 * Thrown when a hand-in cannot be scored fairly, because its failure may be the marker's or the machine's. The hand-in
 * then gets no score and goes to the teacher for manual review. Messages and docs say that it "needs a look".
 */
export class NeedsReview extends Error {
  constructor(
    message: string,
    /** Output of the compiler or the program that helps the teacher. */
    readonly details: string | null = null,
  ) {
    super(message);
  }
}

/**
 * The machine ran short of something that hand-ins share, such as disk space. Marking the hand-in alone may succeed.
 */
export class MachineOverloaded extends NeedsReview {}

export class DiskFull extends MachineOverloaded {
  constructor() {
    super('The temporary disk was full while it was marked. Make room, or set TMPDIR, and mark again.');
  }
}
