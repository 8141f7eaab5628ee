// The files of a folder or a zip, each read only when it is wanted.

/** @typedef {{ path: string, read: () => Promise<File> }} Member */

const VIDEO = /\.(mp4|m4v|mov|webm|mkv|avi|3gp|mpe?g|ogv|wmv|mts)$/i;
const PHOTOGRAPH = /\.(jpe?g|png|webp|avif|heic|heif|bmp|gif|tiff?)$/i;
// What systems and file servers leave in folders, and any name that begins with a dot but our own ".negatives".
const HIDDEN = /(^|\/)(\.(?!negatives\/)|__MACOSX\/|@eaDir\/)/;

async function library() {
  const zip = await import("../../vendor/@zip.js/zip.js/index-native.min.js");
  zip.configure({ useWebWorkers: false });
  return zip;
}

/**
 * Returns whether a member is a video or a photograph that should be tracked.
 * @param {Member} member
 */
export const isMedia = ({ path }) => (VIDEO.test(path) || PHOTOGRAPH.test(path)) && !HIDDEN.test(path);

/**
 * Returns whether the server reads a member as it is: a table, or an export's vocabulary.json.
 * @param {Member} member
 */
export const isReadByServer = ({ path }) => /\.(csv|tsv)$/i.test(path) || /(^|\/)vocabulary\.json$/i.test(path);

/**
 * Returns the path for the track of a video or photograph. It keeps the old ending too if it would clash without.
 * @param {string} path
 * @param {Member[]} others
 */
export function trackPathFor(path, others) {
  const plain = path.replace(/\.[^.]*$/, ".csv");
  return others.some((other) => other.path === plain) ? `${path}.csv` : plain;
}

/**
 * Returns a zip's files. What can't be read as a zip has none; the server then says what is wrong with it.
 * @param {File} file
 * @returns {Promise<Member[]>}
 */
export async function membersOfZip(file) {
  const { BlobReader, BlobWriter, ZipReader } = await library();
  const entries = await new ZipReader(new BlobReader(file)).getEntries().catch(() => []);
  return entries.flatMap((entry) => {
    if (entry.directory || entry.encrypted) return [];
    const path = pathOf(entry);
    const type = PHOTOGRAPH.test(path) ? "image/*" : "";
    return { path, read: async () => new File([await entry.getData(new BlobWriter())], path, { type }) };
  });
}

/**
 * Returns a zip entry's path. macOS writes UTF-8 without saying so; Windows' code pages can't be told apart, so they
 * are refused.
 * @param {{ filename: string, filenameUTF8: boolean, rawFilename: Uint8Array }} entry
 */
function pathOf({ filename, filenameUTF8, rawFilename }) {
  try {
    const path = filenameUTF8 ? filename : new TextDecoder("utf-8", { fatal: true }).decode(rawFilename);
    return path.replaceAll("\\", "/");
  } catch {
    throw new Error(
      "This zip's file names can't be read, since they are in a Windows code page. Unzip it, and drop the folder.",
    );
  }
}

/**
 * Returns the files in a dropped folder and all its subfolders, sorted by path.
 * @param {FileSystemEntry} entry that has been dropped
 * @returns {Promise<Member[]>}
 */
export async function membersOfFolder(entry) {
  if (entry.isFile) {
    const file = /** @type {FileSystemFileEntry} */ (entry);
    const read = () => new Promise((resolve, reject) => file.file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), read }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const members = [];
  for (;;) {
    /** @type {FileSystemEntry[]} A reader gives a hundred or so at a time, and none at the end. */
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!some.length) return members.sort((a, b) => a.path.localeCompare(b.path));
    members.push(...(await Promise.all(some.map(membersOfFolder))).flat());
  }
}

/**
 * Returns a new zip that holds the members.
 * @param {Member[]} members
 */
export async function zipOf(members) {
  const { BlobReader, BlobWriter, ZipWriter } = await library();
  const writer = new ZipWriter(new BlobWriter());
  for (const { path, read } of members) await writer.add(path, new BlobReader(await read()));
  return writer.close();
}
