// One results file in the core (core/report/report.h): its charts at once, then its predictions.
import type { ReactiveController, ReactiveControllerHost } from "lit";
import type { Progress } from "../../build/generated/job.ts";
import type { Findings, PointReport } from "../../build/generated/report.ts";
import { type Handle, open, wasCancelled } from "../../wasm/client.ts";
import { benchmarks } from "../shared/machine.ts";
import { Store } from "../shared/store.ts";

export interface ReportState {
  findings?: Findings;
  progress: number;
  done?: boolean;
  error?: string;
}

const REDRAW_MS = 300;
const shared = new Map<string, Report>();

/** Elements that show the same text share one Report, so that it is simulated once. */
export class Report {
  readonly state = new Store<ReportState>({ progress: 0 });
  private readonly handle: Promise<Handle>;
  private readonly closing = new AbortController();
  private readonly stopListening = benchmarks.subscribe(() => this.attempt(() => this.read()));
  private users = 0;

  static acquire(text: string): Report {
    const report = shared.get(text) ?? new Report(text);
    shared.set(text, report);
    report.users++;
    return report;
  }

  private constructor(readonly text: string) {
    this.handle = open("results_open", {}, text);
    this.attempt(() => this.predict());
  }

  release() {
    if (--this.users > 0) return;
    shared.delete(this.text);
    this.stopListening();
    this.closing.abort();
    this.attempt(async () => (await this.handle).close());
  }

  async point(point: number) {
    return (await this.handle).call<PointReport>("results_point", { point });
  }

  async samplesCsv() {
    return (await this.handle).call<string>("results_samples");
  }

  private update(changes: Partial<ReportState>) {
    this.state.value = { ...this.state.value, ...changes };
  }

  private attempt(work: () => Promise<void>) {
    work().catch((error) => wasCancelled(error) || this.update({ error: error.message }));
  }

  private async read(changes: Partial<ReportState> = {}) {
    const request = { benchmarks: benchmarks.value };
    const findings = await (await this.handle).call<Findings>("results_report", request);
    this.update({ findings, ...changes });
  }

  private async predict() {
    await this.read();
    let readAt = performance.now();
    const onProgress = ({ progress }: Progress) => {
      if (performance.now() - readAt < REDRAW_MS) return;
      readAt = performance.now();
      this.attempt(() => this.read({ progress }));
    };
    await (await this.handle).run(
      "results_advance",
      {},
      { signal: this.closing.signal, onProgress },
    );
    await this.read({ progress: 1, done: true });
  }
}

/** Holds the Report of whatever text an element wants, for as long as it is connected. */
export class ReportController implements ReactiveController {
  report: Report | undefined;
  private stopListening: (() => void) | undefined;

  constructor(
    private readonly host: ReactiveControllerHost & Node,
    private readonly wanted: () => string | undefined,
  ) {
    host.addController(this);
  }

  get state(): ReportState | undefined {
    return this.report?.state.value;
  }

  hostConnected() {
    this.host.requestUpdate();
  }

  hostUpdate() {
    const text = this.host.isConnected ? this.wanted() : undefined;
    if (text === this.report?.text) return;
    this.hostDisconnected();
    this.report = text === undefined ? undefined : Report.acquire(text);
    this.stopListening = this.report?.state.subscribe(() => this.host.requestUpdate());
  }

  hostDisconnected() {
    this.stopListening?.();
    this.report?.release();
    this.report = undefined;
  }
}
