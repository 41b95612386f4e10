import { onTestFinished } from 'vitest';
import { projectWith } from '../support/project.js';

export const folderWith = (files) => projectWith({ onTestFinished }, files);
