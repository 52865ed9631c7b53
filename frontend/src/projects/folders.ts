// A folder on the person's machine, in one shape, whether it was dropped or picked.

export interface Folder {
  name: string;
  /** Nothing in the folder is looked at before this is called. */
  list(): Promise<Entry[]>;
}

export interface FolderFile {
  name: string;
  open(): Promise<File>;
}

export type Entry = Folder | FolderFile;

export function droppedFolder(folder: FileSystemDirectoryEntry): Folder {
  return {
    name: folder.name,
    async list() {
      const reader = folder.createReader();
      const entries: Entry[] = [];
      // The entries come in batches, and an empty one is the last.
      for (;;) {
        const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
          reader.readEntries(resolve, reject),
        );
        if (batch.length === 0) return entries;
        entries.push(...batch.map(droppedEntry));
      }
    },
  };
}

function droppedEntry(entry: FileSystemEntry): Entry {
  if (entry.isDirectory) return droppedFolder(entry as FileSystemDirectoryEntry);
  const file = entry as FileSystemFileEntry;
  return {
    name: file.name,
    open: () => new Promise((resolve, reject) => file.file(resolve, reject)),
  };
}

/** A picker gives a flat list of files, whose paths all begin with the folder's name. */
export function pickedFolder(files: File[], depth = 0): Folder {
  const partsOf = (file: File) => file.webkitRelativePath.split("/");
  return {
    name: (files[0] && partsOf(files[0])[depth]) ?? "The folder",
    async list() {
      const entries: Entry[] = [];
      const folders = new Map<string, File[]>();
      for (const file of files) {
        const [name = "", below] = partsOf(file).slice(depth + 1);
        if (below === undefined) entries.push({ name, open: async () => file });
        else if (folders.has(name)) folders.get(name)?.push(file);
        else folders.set(name, [file]);
      }
      return [...entries, ...[...folders.values()].map((each) => pickedFolder(each, depth + 1))];
    },
  };
}
