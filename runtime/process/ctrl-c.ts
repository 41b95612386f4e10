/** Ctrl-C for a script that may never return to the loop. Only the command line's guest has one. */
export interface CtrlC {
  /** Takes SIGINT over from its default action, until the returned function is called. `onPress` runs on the loop. */
  watch(onPress: () => void): () => void;
  /** For a busy script, while it is being watched. */
  wasPressed(): boolean;
}
