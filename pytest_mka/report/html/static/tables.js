// Sort a table by a click on a heading, and filter its rows by text.
(() => {
  const collator = new Intl.Collator(undefined, { numeric: true });

  function sort(table, heading) {
    const isNumber = heading.classList.contains("number");
    const before = heading.getAttribute("aria-sort");
    const ascends = before ? before === "descending" : !isNumber;
    const valueOf = (row) => {
      const cell = row.cells[heading.cellIndex];
      return cell.dataset.value ?? cell.textContent.trim();
    };
    const order = (a, b) => {
      // What is unknown comes last either way.
      if (a === "" || b === "") return (a === "") - (b === "");
      return (isNumber ? a - b : collator.compare(a, b)) * (ascends ? 1 : -1);
    };
    const body = table.tBodies[0];
    body.append(...[...body.rows].sort((a, b) => order(valueOf(a), valueOf(b))));
    for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", ascends ? "ascending" : "descending");
  }

  for (const button of document.querySelectorAll("table.sortable thead button")) {
    button.addEventListener("click", () => sort(button.closest("table"), button.closest("th")));
  }

  for (const field of document.querySelectorAll("[data-filters]")) {
    field.addEventListener("input", () => {
      const words = field.value.toLowerCase().split(/\s+/);
      for (const row of document.getElementById(field.dataset.filters).tBodies[0].rows) {
        const text = row.cells[0].textContent.toLowerCase();
        row.hidden = !words.every((word) => text.includes(word));
      }
    });
  }
})();
