import { expose } from 'comlink';
import { checkFiles, findBoardFiles, tidyFile } from './check-files.ts';
import { judgeFile } from './judge-file.ts';

const tasks = { judgeFile, checkFiles, tidyFile, findBoardFiles };
export type FileTasks = typeof tasks;

expose(tasks);
