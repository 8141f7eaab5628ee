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

/** What one sample led to. */
interface Result {
  sample: Row;
  detections: Detection[];
  tables: { gesture: string; fresh: boolean; columns: Column[] }[];
  progress: [gesture: string, share: number][];
  waiting: Candidate[];
  near_miss: string;
  landmarks?: [number, number][] | null;
  advice?: string;
  take?: Row[];
}

interface VocabularyEntry {
  key: string;
  name: string;
  starter: boolean;
}

interface Gesture {
  name: string;
  takes: { name: string; stroke: Sketch }[];
}

// Chromium has this, and TypeScript's DOM types don't.
declare class MediaStreamTrackProcessor {
  constructor(options: { track: MediaStreamTrack; maxBufferSize?: number });
  readable: ReadableStream<VideoFrame>;
}
