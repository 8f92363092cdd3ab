// Filter the criteria, and choose one: by pointer, by keyboard or by its link.
(() => {
  const form = document.querySelector(".filters");
  const rows = [...document.querySelectorAll(".criterion")];
  const textOf = (row) => [...row.querySelectorAll(".searched")].map((part) => part.textContent);
  const searchable = new Map(rows.map((row) => [row, textOf(row).join(" ").toLowerCase()]));

  function filter() {
    const { outcome, split, weight, text } = Object.fromEntries(new FormData(form));
    const words = text.toLowerCase().split(/\s+/);
    for (const row of rows) {
      row.hidden = !(
        (!outcome || row.dataset.outcome.split(" ").includes(outcome)) &&
        (!split || row.dataset.split === split) &&
        (!weight || row.dataset.weight === weight) &&
        words.every((word) => searchable.get(row).includes(word))
      );
    }
    const shown = rows.filter((row) => !row.hidden).length;
    document.querySelector(".tally [role=status]").textContent = `${shown} of ${rows.length} shown`;
  }

  function onChosen(row) {
    history.replaceState(null, "", `#${row.id}`);
    const place = row.querySelector("a.place[data-boxes]") ?? row.querySelector("a.place");
    if (place) viewer.follow(place);
    else viewer.clear();
    row.scrollIntoView({ block: "nearest" });
    // Other attempts at the task open at the same criterion.
    for (const link of document.querySelectorAll(".others a")) link.hash = row.id;
  }

  function choose(row) {
    row.open = true;
    row.querySelector("summary").focus({ preventScroll: true });
  }

  function followAddress() {
    const row = rows.find((each) => `#${each.id}` === location.hash);
    if (!row) return;
    if (row.hidden) {
      form.reset();
      filter();
    }
    choose(row);
  }

  function onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "/" && !event.target.matches("input[type=search]")) {
      event.preventDefault();
      form.elements.text.focus();
    }
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (step && event.target.matches("body, input[type=search], .criterion *")) {
      event.preventDefault();
      const shown = rows.filter((row) => !row.hidden);
      const next = shown[shown.indexOf(event.target.closest(".criterion")) + step];
      if (next) choose(next);
    }
  }

  async function copy(button) {
    const command = button.previousElementSibling;
    getSelection().selectAllChildren(command);
    try {
      await navigator.clipboard.writeText(command.textContent);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  }

  for (const row of rows) row.addEventListener("toggle", () => row.open && onChosen(row));
  for (const button of document.querySelectorAll(".command button")) {
    button.addEventListener("click", () => copy(button));
  }
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("keydown", onKey);
  addEventListener("hashchange", followAddress);
  // A browser refills the form when the reader comes back to the page.
  addEventListener("pageshow", filter);
  filter();
  followAddress();
})();
