// Reads the files and folders that are dropped on the page.

async function readDropped(file, name) {
  return [{ name, bytes: new Uint8Array(await file.arrayBuffer()) }];
}

/** Chromium gives handles. Its entries cannot be read by a page that was opened from disk. */
async function readHandle(handle, name = handle.name) {
  if (handle.kind === 'file') return readDropped(await handle.getFile(), name);
  const files = [];
  for await (const each of handle.values()) files.push(...await readHandle(each, `${name}/${each.name}`));
  return files;
}

/** Other browsers give only entries. */
async function readEntry(entry) {
  if (entry.isFile) return readDropped(await new Promise(entry.file.bind(entry)), entry.fullPath.slice(1));
  const reader = entry.createReader(), files = [];
  // A folder's entries come in batches, and the last is empty.
  for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length;) {
    for (const each of batch) files.push(...await readEntry(each));
  }
  return files;
}

/** `receive` gets a list of names and bytes, and `complain` the reason if they cannot be read. */
function watchDrops(receive, complain) {
  const overlay = element('drop');
  // The editor would take a dropped file for text, so these listeners go first.
  const listen = (type, handle) => addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    event.stopPropagation();
    handle(event);
  }, true);
  listen('dragover', () => { overlay.hidden = false; });
  listen('dragleave', () => { overlay.hidden = true; });
  listen('drop', (event) => {
    overlay.hidden = true;
    const reads = [...event.dataTransfer.items].filter((item) => item.kind === 'file').map((item) => {
      const entry = item.webkitGetAsEntry(), file = item.getAsFile();
      if (!entry?.isDirectory) return readDropped(file, file.name);
      return item.getAsFileSystemHandle?.().then(readHandle) ?? readEntry(entry);
    });
    Promise.all(reads).then((lists) => lists.flat().length && receive(lists.flat()), complain);
  });
}
