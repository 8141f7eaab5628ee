// What the server sends. Lengths are frame heights, as seen in a mirror, and times are stream seconds.

type Row = [t: number, x: number | null, y: number | null, size: number | null, hand: number];
type Sketch = [t: number, x: number, y: number][];

interface Detection {
  gesture: string;
  start: number;
  end: number;
  at: number;
  score: number;
}

interface Candidate {
  gesture: string;
  start: number;
  end: number;
  reason: string;
}

interface Column {
  t: number;
  x: number;
  y: number;
  cost: (number | null)[];
  back: number[];
}

/** What one spotter made of one sample. It has either the leader's table, or the tables that were asked for. */
interface View {
  t: number;
  detections: Detection[];
  progress: [gesture: string, share: number][];
  waiting: Candidate[];
  dropped: Candidate[];
  near_miss: string;
  leader?: { gesture: string; fresh: boolean; columns: Column[] };
  tables: Column[][];
  traces: (number | null)[];
  threshold: number;
}

interface Legend {
  shades: [best: number, worst: number];
  trace: string;
  trace_range: [below: number, above: number];
  fires_above: boolean;
  guide: [left: number, top: number, right: number, bottom: number] | null;
  tables: { gesture: string; choices: string[]; points: [number, number][]; supergestures: string[] }[];
}

/** One setting's JSON Schema. */
interface Setting {
  title: string;
  description: string;
  type: "number" | "integer" | "boolean" | "string";
  default: number | boolean | string;
  enum?: string[];
  minimum?: number;
  maximum?: number;
}

interface Method {
  name: string;
  title: string;
  settings: [name: string, schema: Setting][];
  presets: Record<string, Record<string, Setting["default"]>>;
}

interface Tracking {
  tracker: string;
  point: string;
  colours: string[];
}

type Label = [gesture: string, start: number, end: number];

interface Recording {
  id: number;
  name: string;
  seconds: number;
  labels: Label[];
}

/** What one sample led to. */
interface Result {
  sample: Row;
  lanes: View[];
  landmarks?: [number, number][];
  mask?: string;
  advice?: string;
  take?: Row[];
  /** The gestures among the detections that may fire actions. */
  meant?: string[];
}

interface VocabularyEntry {
  key: string;
  name: string;
  starter: boolean;
}

interface Gesture {
  id: number | null;
  name: string;
  sensitivity: number;
  takes: number;
  stroke: Sketch | null;
}

interface Take {
  id: number | null;
  name: string;
  enabled: boolean;
  mirrored: boolean;
  trim: [number, number] | null;
  span: [number, number];
  stroke: Sketch;
}

interface Setup {
  method: string;
  sensitivity: number;
  tracking: Tracking;
}

// Chromium has this, and TypeScript's DOM types don't.
declare class MediaStreamTrackProcessor {
  constructor(options: { track: MediaStreamTrack; maxBufferSize?: number });
  readable: ReadableStream<VideoFrame>;
}
