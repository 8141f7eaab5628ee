// The files of a folder or a zip, each read only when it is wanted.

/** @typedef {{ path: string, read: () => Promise<File> }} Member */

const VIDEO = /\.(mp4|m4v|mov|webm|mkv|avi|3gp|mpe?g|ogv|wmv|mts)$/i;
const PHOTOGRAPH = /\.(jpe?g|png|webp|avif|heic|heif|bmp|gif|tiff?)$/i;
const HIDDEN = /(^|\/)(\.(?!negatives\/)|__MACOSX\/|@eaDir\/)/;

async function library() {
  const zip = await import("../../vendor/@zip.js/zip.js/index-native.min.js");
  zip.configure({ useWebWorkers: false });
  return zip;
}

/** @param {Member} member */
export const isMedia = ({ path }) => (VIDEO.test(path) || PHOTOGRAPH.test(path)) && !HIDDEN.test(path);

/** @param {Member} member */
export const isTable = ({ path }) => /\.(csv|tsv)$/i.test(path);

/** @param {{ name: string }} file */
const isPhotograph = ({ name }) => PHOTOGRAPH.test(name);

/**
 * What can't be read as a zip has none; the server then says what is wrong with it.
 * @param {File} file
 * @returns {Promise<Member[]>}
 */
export async function membersOfZip(file) {
  const { BlobReader, BlobWriter, ZipReader } = await library();
  const entries = await new ZipReader(new BlobReader(file)).getEntries().catch(() => []);
  return entries.flatMap((entry) => {
    if (entry.directory || entry.encrypted) return [];
    const path = pathOf(entry);
    const type = isPhotograph({ name: path }) ? "image/*" : "";
    return { path, read: async () => new File([await entry.getData(new BlobWriter())], path, { type }) };
  });
}

/**
 * macOS writes UTF-8 without saying so. Windows' code pages can't be told apart.
 * @param {{ filename: string, filenameUTF8: boolean, rawFilename: Uint8Array }} entry
 */
function pathOf({ filename, filenameUTF8, rawFilename }) {
  try {
    return (filenameUTF8 ? filename : new TextDecoder("utf-8", { fatal: true }).decode(rawFilename)).replaceAll(
      "\\",
      "/",
    );
  } catch {
    throw new Error(
      "This zip's file names can't be read, since they are in a Windows code page. Unzip it, and drop the folder.",
    );
  }
}

/**
 * @param {FileSystemEntry} entry that has been dropped
 * @returns {Promise<Member[]>}
 */
export async function membersOfFolder(entry) {
  if (entry.isFile) {
    const read = () => new Promise((...settle) => /** @type {FileSystemFileEntry} */ (entry).file(...settle));
    return [{ path: entry.fullPath.slice(1), read }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const members = [];
  for (;;) {
    /** @type {FileSystemEntry[]} A hundred or so at a time. */
    const some = await new Promise((...settle) => reader.readEntries(...settle));
    if (!some.length) return members.sort((a, b) => a.path.localeCompare(b.path));
    members.push(...(await Promise.all(some.map(membersOfFolder))).flat());
  }
}

/** @param {Member[]} members */
export async function zipOf(members) {
  const { BlobReader, BlobWriter, ZipWriter } = await library();
  const writer = new ZipWriter(new BlobWriter());
  for (const { path, read } of members) await writer.add(path, new BlobReader(await read()));
  return writer.close();
}
