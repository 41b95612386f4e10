/** A port that debuggers connect to. It works while the guest's thread is busy or blocked. */

export interface PortOptions {
  host: string;
  port: number;
  /** What the list of targets says of the program. */
  title: string;
  url: string;
  /** The JSON that describes the protocol. */
  protocol: string;
}

/** A client's number, and its message. True says that it has come, and false that it has gone. */
export type Mail = [client: number, content: string | boolean];

export interface InspectorPort {
  /** Undefined if it could not listen. */
  readonly url: string | undefined;
  /** Then the system's code for why not. */
  readonly failure: string | undefined;
  readonly hasMail: boolean;
  /** Blocks for up to `waitMs`. */
  receive(waitMs: number): Mail | undefined;
  send(client: number, text: string): void;
  close(): void;
}

/** `onMail` is called from the host's loop. */
export type OpenInspectorPort = (options: PortOptions, onMail: () => void) => InspectorPort;
