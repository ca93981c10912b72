/** The defaults of `mark`, which the exercise's statement also tells to students. */

/** The processor time that a program may use in one test. */
export const DEFAULT_SECONDS = 5;
/** The points that a program loses for format errors, however many it makes. */
export const DEFAULT_PENALTY = 1;
