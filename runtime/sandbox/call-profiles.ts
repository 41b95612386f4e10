/** The profiles of a sandbox's calls. Each has all that the guest did while its call was open. */
import type { CpuProfile, ProfileRecording } from '../core/cpu-profile.ts';
import type { Guest } from '../guest/guest.ts';
import type { EmbedderEnd } from './protocol.ts';

export class CallProfiles {
  readonly #embedder: EmbedderEnd;
  #recordings: Map<number, ProfileRecording> | undefined;

  constructor(embedder: EmbedderEnd) {
    this.#embedder = embedder;
  }

  start(guest: Guest, call: number): void {
    this.#recordings ??= new Map();
    this.#recordings.set(call, guest.startProfile());
  }

  /** Comes before the message that ends the call. */
  report(call: number): void {
    const profile = this.drop(call);
    if (profile !== undefined) this.#embedder.receive(['profile', call, profile]);
  }

  drop(call: number): CpuProfile | undefined {
    const recording = this.#recordings?.get(call);
    this.#recordings?.delete(call);
    return recording?.stop();
  }
}
