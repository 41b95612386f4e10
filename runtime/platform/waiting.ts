/** How long a worker stays awake for an answer. Most come this soon, and waking a thread takes longer than they do. */
export const QUICK_ANSWER_MS = 0.06;
