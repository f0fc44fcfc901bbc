// Decodes the scene's sounds, and plays the blocks that the viewer mixes.

const SAMPLE_RATE = 48000;

class Sound {
  decoded = new WeakMap(); // By the file's node, which is the same under any path.
  pending = new Set();
  end = 0; // When the last queued block will have been played.

  constructor() {
    // A browser allows sound only after the user has done something.
    for (const type of ['pointerdown', 'keydown']) {
      addEventListener(type, () => this.context?.resume(), true);
    }
  }

  /** The viewer cannot wait for a sound, so each is decoded as its file is written. */
  decode(node, bytes) {
    const job = new OfflineAudioContext(2, 1, SAMPLE_RATE).decodeAudioData(bytes.buffer)
      .then((buffer) => {
        const stereo = new OfflineAudioContext(2, buffer.length, SAMPLE_RATE);
        const source = new AudioBufferSourceNode(stereo, { buffer });
        source.connect(stereo.destination);
        source.start();
        return stereo.startRendering();
      })
      // The viewer names a file that is not decoded, if the scene ever plays it.
      .then((buffer) => this.decoded.set(node, buffer), () => this.decoded.delete(node))
      .finally(() => this.pending.delete(job));
    this.pending.add(job);
  }

  /** The seconds that are still to be played. */
  queued() {
    this.context ??= new AudioContext({ sampleRate: SAMPLE_RATE });
    return Math.max(0, this.end - this.context.currentTime);
  }

  queue(samples) {
    const { context } = this, length = samples.length / 2;
    if (context.state !== 'running' || !length) return;
    const buffer = new AudioBuffer({ length, numberOfChannels: 2, sampleRate: SAMPLE_RATE });
    for (const side of [0, 1]) {
      const channel = buffer.getChannelData(side);
      for (let i = 0; i < length; i++) channel[i] = samples[2 * i + side];
    }
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    // Blocks start on whole frames, so that they join without a click.
    const start = Math.round(Math.max(this.end, context.currentTime) * SAMPLE_RATE);
    source.start(start / SAMPLE_RATE);
    this.end = (start + length) / SAMPLE_RATE;
  }
}
