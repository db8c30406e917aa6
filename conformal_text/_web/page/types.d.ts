// What the server sends. `make check-page` holds the page's code against these.

interface Label { number: number; name: string; description: string; path: string[]; keys: string[] }
interface Choice extends Label { ticked: boolean; guessed: boolean; stressed?: boolean; words?: string[] }
interface Seat { seat: string; who: string; second: boolean }

interface Project {
  name: string | null;
  folder: string;
  describes: boolean;
  pile: boolean;
  n_labels: number;
  n_documents: number;
  n_paired: number;
  columns: string[];
  group_columns: string[];
  headings: [string, string][]; // each question or own column, and the words that a report shows for it
  report_fields: Record<string, string>; // what was last typed or chosen for the report
  arrivals: string[];
  erased: number; // it changes whenever documents are erased
  language_model: string | null;
}

interface Card {
  id: string;
  text: string;
  context: [string, string][];
  columns: [string, string][];
  kind: "guess" | "blind" | "question" | "second" | "done" | "filed" | "sought";
  why: string;
  choices: Choice[];
  is_whole: boolean; // the choices are the whole codebook
  under: number | null; // the label under which a question is listed
  shown: number[] | null;
  replaces: number;
  who: string;
  note: string;
  codebook: string;
}

interface Judgement {
  id: string;
  labels: number[] | null; // null skips it
  note: string;
  settles: boolean;
  shown: number[] | null;
  replaces: number;
  codebook: string;
}

interface Saved { replaces: number; conflict: string }
interface Recent { id: string; text: string; step: string }

interface Turn {
  card: Card | null;
  questions: Card[]; // if there are any, they are shown as a list, in place of the card
  holders: string;
  saved: Saved | null;
  recent: Recent[];
  finished: boolean;
  learning: string;
  progress: Record<"by_people" | "by_model" | "waiting" | "readings", number> & { cards_left: number | null; has_postponed: boolean };
  trouble: string;
}

/** What a person has done on a card, and not yet confirmed. */
interface Draft { id?: string; ticked: number[]; own: number[]; note: string; kind: Card["kind"]; replaces: number }

interface Status {
  done: boolean;
  n_documents: number;
  n_reviewed: number;
  n_filed: number;
  n_readings: number;
  n_doubtful: number;
  n_disagreements: number;
  work_left: number | null;
  pace: number | null;
  promise: string;
  terms: string;
  notes: string[];
  advice: string;
  trouble: string;
  max_error: number;
  min_recall: number;
  margin: number | null;
  goal: number | null; // the margin that is wanted, if the goal is the shares
}

interface Share {
  question: string;
  label: string;
  number: number;
  group?: string;
  n: number;
  share: number | null;
  low: number;
  high: number;
  above: string[]; // the groups whose shares are significantly lower
}

interface Quotation { question: string; label: string; id: string; text: string; chosen: boolean }

interface Limits { max_error: number; min_recall: number }
interface Forecast extends Limits { readings: number; margin?: number | null; by?: string; overall_margin?: number | null }
interface Line { id: string; text: string; kind: Card["kind"]; labels: string[]; who: string; note: string }
interface Found { count: number; size: number; documents: Line[] }
interface Likeliest { documents: { id: string; text: string }[]; more_are_unlikely: boolean }
interface Asking { is_running: boolean; news: string; can_help: boolean }
interface Slip { id: string; text: string; labels: string[]; suggested: string[] }
interface Counted extends Label { count: number }
interface Codebook { labels: Counted[]; n_labels: number; has_postponed: boolean; review_labels: string[]; review_words: string[]; catch_alls: string[] }
interface Topic { name: string; description: string; words: string[]; examples: string[]; count: number; named_by: string }
interface Side { who: string; labels: Label[]; note: string; stands: boolean; second: boolean }
interface Dispute { id: string; text: string; replaces: number; verdicts: Side[] }
interface Disputes { count: number; codebook: string; documents: Dispute[] }

interface Agreement {
  n: number;
  summary: string;
  limits: Limits;
  labels: { label: string; n: number; alpha: number | null }[];
  confusions: { first: string; second: string; n: number }[];
}

interface Reading { summary: string; notes: string[] }

interface Rows { columns: string[]; rows: string[][] }
interface CodebookPreview extends Rows { roles: Record<string, string>; needs_roles: boolean; is_usable: boolean; summary: string }

interface Preview extends Reading, Rows {
  sheets: string[];
  sheet: string;
  layout: Record<"question" | "text" | "id" | "labels" | "may_be_labels", string[]> | null;
}

/** The reply of each route. */
interface Replies {
  project: Project;
  next: Turn;
  verdict: Turn;
  undo: Turn;
  document: Turn;
  labels: Label[];
  "labels-today": Label[];
  words: Record<string, string[]>;
  version: string;
  unknown: string[];
  status: Status;
  shares: { rows: Share[]; weight: string };
  quotations: Quotation[];
  forecast: Forecast[];
  find: Found;
  reviewers: string[];
  values: string[];
  groups: string[];
  slips: Slip[];
  codebook: Codebook;
  "suggest-labels": Topic[];
  agreement: Agreement;
  disputes: Disputes;
  likeliest: Likeliest;
  ask: string;
  asking: Asking;
  "stop-asking": null;
  do: number | null;
  "agreement-sample": number;
  renew: null;
  pick: null;
  "report-field": null;
  "set-model": null;
}

/** The methods of the project that the page may call as they are. */
type Action =
  | "relabel" | "add-labels" | "describe" | "split" | "always-review" | "set-catch-alls" | "remove"
  | "set-limits" | "finish" | "audit-more" | "read-doubtful" | "set-weight" | "check-new-labels";

/** One opening of a screen. It is over once `signal` is aborted. */
interface Visit { project: Project; query: URLSearchParams; signal: AbortSignal }
