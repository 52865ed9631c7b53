interface Words {
  doing: string;
  done: string;
  failed: string;
  stopped: string;
}

const SEARCHING: Words = {
  doing: "Searching for",
  done: "Searched for",
  failed: "Could not search for",
  stopped: "Did not finish searching for",
};

const READING: Words = {
  doing: "Reading",
  done: "Read",
  failed: "Could not read",
  stopped: "Did not finish reading",
};

const TOOLS: Record<string, Words> = {
  internet_search: SEARCHING,
  read_page: READING,
  list_files: {
    doing: "Listing",
    done: "Listed",
    failed: "Could not list",
    stopped: "Did not finish listing",
  },
  read_file: READING,
  search_files: SEARCHING,
  write_file: {
    doing: "Writing",
    done: "Wrote",
    failed: "Could not write",
    stopped: "Did not finish writing",
  },
  edit_file: {
    doing: "Editing",
    done: "Edited",
    failed: "Could not edit",
    stopped: "Did not finish editing",
  },
  delete_file: {
    doing: "Deleting",
    done: "Deleted",
    failed: "Could not delete",
    stopped: "Did not finish deleting",
  },
  // An agent's use names its own tool, as in "Read src/a.py".
  agent: { doing: "", done: "", failed: "Failed:", stopped: "Did not finish:" },
  calculate: {
    doing: "Calculating",
    done: "Calculated",
    failed: "Could not calculate",
    stopped: "Did not finish calculating",
  },
};

/** A newer server may have tools that this page does not know. */
export function wordsFor(tool: string): Words {
  return (
    TOOLS[tool] ?? {
      doing: `Using ${tool} for`,
      done: `Used ${tool} for`,
      failed: `Could not use ${tool} for`,
      stopped: `Did not finish using ${tool} for`,
    }
  );
}
