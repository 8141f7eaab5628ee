// Short names for what the server sends. `npm run check` generates schema.d.ts from the server's own models.

type Schemas = import("./schema.d.ts").components["schemas"];

type Result = Schemas["Result"];
type View = Schemas["View"];
type Detection = Schemas["Detection"];
type Column = Schemas["Cells"];
type Match = Schemas["Match"];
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

type Command = NonNullable<Gesture["command"]>;
type SavedCamera = Schemas["ShownCamera"];
type Binding = Schemas["ShownBinding"];
type Vocabulary = VocabularyEntry & Schemas["Shown"];
type Call = [method: string, path: string, body?: unknown];

/** The socket's "open" message. */
interface Opening {
  vocabulary: string;
  lanes: { method: string; settings: object; tables?: [gesture: string, model: number][]; hand?: number | null }[];
  tracking: Tracking;
  zone: number[] | null;
  mask: boolean;
  motions?: boolean;
  keys?: boolean;
}

/** What main.js draws beside the camera. A page keeps its state while another is shown. */
interface Page {
  title: string;
  /** The vocabulary for a browser that remembers none. */
  starter: string;
  /** The name under which its vocabulary is remembered, if that isn't the shared one. */
  shelf?: string;
  /** Whether its camera fires actions. */
  acts?: boolean;
  /** Whether it starts armed for its slides, whatever else is. */
  ownSlides?: boolean;
  /** Whether it chooses the methods itself. */
  ownMethods?: boolean;
  view(): unknown;
  /** What stands under the camera, and on its picture. */
  beside?(): unknown;
  over?(): unknown;
  /** What it wants of the spotter, beyond the vocabulary's settings; and the answer. */
  opening?(): Partial<Opening>;
  opened?(lanes: Schemas["Past"][]): void;
  hear?(result: Result): void;
  /** Whether a gesture deserves a sound. */
  heeds?(gesture: string): boolean;
  press?(event: KeyboardEvent): void;
  enter?(): void;
  drawn?(): void;
  leave?(): void;
}

/** One field's JSON Schema. */
interface Setting {
  title: string;
  description: string;
  type: "number" | "integer" | "boolean" | "string";
  default: number | boolean | string;
  enum?: string[];
  titles?: Record<string, string>;
  minimum?: number;
  maximum?: number;
  maxItems?: number;
  examples?: string[];
  format?: string;
}

interface Method {
  name: string;
  title: string;
  settings: [name: string, schema: Setting][];
  presets: Record<string, Record<string, Setting["default"]>>;
}
