/** A low mark says that a program is wrong. Where the cause may lie with the marker, this is thrown in its place. */
export class NeedsReview extends Error {
  constructor(
    message: string,
    /** What the compiler or the program said. */
    readonly details: string | null = null,
  ) {
    super(message);
  }
}

/** The machine ran short of something that hand-ins share, so the hand-in is worth marking again on its own. */
export class MachineOverloaded extends NeedsReview {}
