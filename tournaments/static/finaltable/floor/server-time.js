// The server's time, as seen from a device whose own date and time may be anything.

const SAMPLES_KEPT = 12;
let samples = [];

// The server read its clock somewhere between `sent` and `received`, so the quickest
// round trip pins it best.
export function learn(serverMs, sent, received) {
  const sample = { offset: serverMs - (sent + received) / 2, error: (received - sent) / 2 };
  // Samples that contradict this one date from before a sleep, or before the server's clock was set.
  samples = samples.filter(
    (old) => Math.abs(old.offset - sample.offset) <= old.error + sample.error + 20,
  );
  samples = [...samples.slice(1 - SAMPLES_KEPT), sample];
}

export function knowsTime() {
  return samples.length > 0;
}

export function serverNow() {
  const best = samples.reduce((a, b) => (b.error <= a.error ? b : a));
  return performance.now() + best.offset;
}
