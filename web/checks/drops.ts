/** Files and folders that are dropped on a page. */
import { useDropZone } from '../ui/drop-zone.ts';
import { toast } from '../ui/toasts.tsx';

/** A file, with its path below what was chosen or dropped. An empty folder has an entry with no file. */
export interface PickedFile {
  path: string;
  file: File | null;
}

export function picked(files: File[]): PickedFile[] {
  return files.map((file) => ({ path: file.webkitRelativePath || file.name, file }));
}

async function childrenOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const children: FileSystemEntry[] = [];
  // A browser returns a folder's entries a hundred at a time.
  for (;;) {
    const more = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (more.length === 0) return children;
    children.push(...more);
  }
}

async function filesIn(entry: FileSystemEntry): Promise<PickedFile[]> {
  const path = entry.fullPath.slice(1);
  if (entry.isFile) {
    return [
      { path, file: await new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)) },
    ];
  }
  const children = (await childrenOf(entry as FileSystemDirectoryEntry)).filter(({ name }) => !name.startsWith('.'));
  return children.length === 0
    ? [{ path: `${path}/(empty)`, file: null }]
    : (await Promise.all(children.map(filesIn))).flat();
}

/** This must be called during the drop event, because the browser empties `items` afterwards. */
async function droppedFiles({ items }: DataTransfer): Promise<PickedFile[]> {
  const reading = [...items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesIn(entry) : picked(file ? [file] : []);
  });
  return (await Promise.all(reading)).flat();
}

/** Takes dropped files, and those in dropped folders. Gives the element that they are being dragged over, if any. */
export function useDrops(onDrop: (files: PickedFile[], target: Element) => unknown): Element | null {
  return useDropZone((transfer, target) => {
    droppedFiles(transfer)
      .then((files) => files.length > 0 && onDrop(files, target))
      .catch(() => toast('What was dropped could not be read. Choose it with the button.'));
  });
}
