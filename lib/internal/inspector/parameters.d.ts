interface Place {
  scriptId: string;
  lineNumber: number;
  columnNumber?: number;
}

interface CallArgument {
  value?: unknown;
  unserializableValue?: string;
  objectId?: string;
}

type Named<Names extends string, T> = Record<Names, T>;

/** What the protocol's commands take. A client may leave out or mistype any, and then the command fails. */
export type Parameters = Named<
  | 'breakpointId'
  | 'callFrameId'
  | 'condition'
  | 'expression'
  | 'functionDeclaration'
  | 'objectId'
  | 'promiseObjectId'
  | 'scriptHash'
  | 'scriptId'
  | 'state'
  | 'url'
  | 'urlRegex'
  | 'variableName',
  string
> &
  Named<
    'active' | 'callCount' | 'detailed' | 'enabled' | 'persistScript' | 'replMode' | 'skip' | 'skipAnonymous',
    boolean
  > &
  Named<'columnNumber' | 'contextId' | 'interval' | 'lineNumber' | 'scopeNumber', number> &
  Named<'end' | 'location' | 'start', Place> & {
    arguments?: CallArgument[];
    newValue: CallArgument;
    objectGroup?: string;
    patterns: string[];
    positions: Place[];
  };
