import { expose } from 'comlink';
import { dailyPuzzle } from '../../core/puzzle/daily.ts';
import { analyse } from '../../core/solver/analyse.ts';
import { chooseMove, hintFor } from '../../core/solver/computer.ts';
import { review } from '../../core/solver/review.ts';

const TASKS = { analyse, chooseMove, dailyPuzzle, hintFor, review };
export type SolverTasks = typeof TASKS;

expose(TASKS);
