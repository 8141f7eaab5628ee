// Short names for what the server sends. `npm run check` generates schema.d.ts from the server's own models.

type Schemas = import("./schema.d.ts").components["schemas"];

type Result = Schemas["Result"];
type View = Schemas["View"];
type Detection = Schemas["Detection"];
type Column = Schemas["Cells"];
type Legend = Schemas["ShownLegend"];
type VocabularyEntry = Schemas["Listed"];
type Gesture = Schemas["ShownGesture"];
type Take = Schemas["ShownTake"];
type Setup = Schemas["Setup"];
type Tracking = Schemas["Tracking"];
type Recording = Schemas["ShownRecording"];
type Row = Result["sample"];
type Sketch = Take["stroke"];
type Label = Recording["labels"][0];

// What every page has.
type Link = import("./stream/link.js").Link;
type Stage = import("./widgets/stage.js").Stage;
type Chooser = import("./widgets/chooser.js").Chooser;

/** One field's JSON Schema. */
interface Setting {
  title: string;
  description: string;
  type: "number" | "integer" | "boolean" | "string";
  default: number | boolean | string;
  enum?: string[];
  minimum?: number;
  maximum?: number;
  examples?: string[];
  format?: string;
}

interface Method {
  name: string;
  title: string;
  settings: [name: string, schema: Setting][];
  presets: Record<string, Record<string, Setting["default"]>>;
}

// Chromium has this, and TypeScript's DOM types don't.
declare class MediaStreamTrackProcessor {
  constructor(options: { track: MediaStreamTrack; maxBufferSize?: number });
  readable: ReadableStream<VideoFrame>;
}
