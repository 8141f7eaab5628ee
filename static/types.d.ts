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
/** One hand in one frame, as a tuple. lib/rows.js reads its fields. */
type Row = Result["sample"];
/** Enough of a motion to picture it: points of t, x and y, with landmarks too if it is shown by the whole hand. */
type Sketch = Take["stroke"];
/** A gesture's name, and the seconds at which it starts and ends in a recording. */
type Label = Recording["labels"][0];

type Command = NonNullable<Gesture["command"]>;
type SavedCamera = Schemas["ShownCamera"];
type Binding = Schemas["ShownBinding"];
type Vocabulary = VocabularyEntry & Schemas["Shown"];
/** A request to the API, as the arguments of `api`. */
type Call = [method: string, path: string, body?: unknown];

/** The socket's "open" message. */
interface OpenMessage {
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
  /** The vocabulary to start with, in a browser that remembers none. */
  starter: string;
  /** The name under which the browser remembers this page's vocabulary, if it isn't shared with the other pages. */
  storageKey?: string;
  /** Whether gestures before the camera fire actions while this page is shown. */
  firesActions?: boolean;
  /** Whether the page's slides are armed from the start, and apart from the other actions. */
  armsOwnSlides?: boolean;
  /** Whether the page has its own choice of methods, so that the camera's settings offer none. */
  choosesMethods?: boolean;
  /** Returns the page's main content. */
  view(): unknown;
  /** Returns what stands under the camera. */
  beside?(): unknown;
  /** Returns what lies over the camera's picture. */
  over?(): unknown;
  /** Returns what the page wants of the spotter, beyond the vocabulary's settings. */
  openOptions?(): Partial<OpenMessage>;
  /** Is called with the server's answer when the spotter has been opened, or shows other tables. */
  onOpened?(lanes: Schemas["Past"][]): void;
  /** Is called with the result of each frame. */
  onResult?(result: Result): void;
  /** Returns whether a sound is played when this gesture is spotted. Without this function, one always is. */
  playsSoundFor?(gesture: string): boolean;
  onKeyDown?(event: KeyboardEvent): void;
  /** Is called when the user comes to the page, before it is drawn. */
  enter?(): void;
  /** Is called each time that the page has been drawn. */
  afterDraw?(): void;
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

/** A spotting method, with the schemas of its parameters and its named sets of values. */
interface Method {
  name: string;
  title: string;
  settings: [name: string, schema: Setting][];
  presets: Record<string, Record<string, Setting["default"]>>;
}
