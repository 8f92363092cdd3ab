// The pane beside the criteria: its tabs, and the way to a cited place in it.
const viewer = (() => {
  const tabs = [...document.querySelectorAll("[role=tab]")];
  const paneOf = (tab) => document.getElementById(tab.getAttribute("aria-controls"));

  function open(pane) {
    for (const tab of tabs) {
      const isChosen = paneOf(tab) === pane;
      tab.setAttribute("aria-selected", isChosen);
      tab.tabIndex = isChosen ? 0 : -1;
      paneOf(tab).hidden = !isChosen;
    }
  }

  function clear() {
    for (const box of document.querySelectorAll(".sheet mark")) box.remove();
    for (const mark of document.querySelectorAll(".text mark")) mark.replaceWith(mark.textContent);
    document.querySelector(".cited")?.classList.remove("cited");
  }

  function markBoxes(sheet, boxes) {
    for (const box of boxes) {
      const mark = sheet.appendChild(document.createElement("mark"));
      ["left", "top", "width", "height"].forEach((side, at) => {
        mark.style[side] = `${box[at] * 100}%`;
      });
    }
  }

  function markSpans(text, spans) {
    // Spans count code points, and JavaScript's strings do not.
    const letters = [...text.textContent];
    const parts = [];
    let done = 0;
    for (const [from, end] of spans) {
      const start = Math.max(from, done);
      const mark = document.createElement("mark");
      mark.textContent = letters.slice(start, end).join("");
      parts.push(letters.slice(done, start).join(""), mark);
      done = end;
    }
    text.replaceChildren(...parts, letters.slice(done).join(""));
  }

  // Only the pane scrolls: scrollIntoView would move the criteria from under the pointer too.
  function reveal(target) {
    const pane = target.closest(".pane");
    const mark = target.querySelector("mark");
    const frame = pane.getBoundingClientRect();
    const place = (mark ?? target).getBoundingClientRect();
    const margin = (room, size) => (mark ? Math.max(12, (room - size) / 2) : 12);
    pane.scrollTop += place.top - frame.top - margin(pane.clientHeight, place.height);
    pane.scrollLeft += place.left - frame.left - margin(pane.clientWidth, place.width);
  }

  function follow(link) {
    const target = document.getElementById(link.hash.slice(1));
    const { boxes = "[]", spans = "[]" } = link.dataset;
    clear();
    open(target.closest(".pane"));
    target.classList.add("cited");
    if (boxes !== "[]") markBoxes(target.querySelector(".sheet"), JSON.parse(boxes));
    if (spans !== "[]") markSpans(target.querySelector(".text"), JSON.parse(spans));
    reveal(target);
  }

  tabs.forEach((tab, at) => {
    tab.addEventListener("click", () => open(paneOf(tab)));
    tab.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!step) return;
      const next = tabs.at((at + step) % tabs.length);
      next.focus();
      next.click();
    });
  });

  for (const link of document.querySelectorAll("a.place, .pane nav a")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      follow(link);
    });
  }

  document.getElementById("zoom").addEventListener("click", ({ target: button }) => {
    const pane = document.querySelector(".pane:not([hidden])");
    const share = pane.scrollTop / pane.scrollHeight;
    button.setAttribute("aria-pressed", button.closest(".viewer").classList.toggle("zoomed"));
    pane.scrollTop = share * pane.scrollHeight;
    if (pane.querySelector(".cited")) reveal(pane.querySelector(".cited"));
  });

  open(document.querySelector(".pane[data-first]") ?? paneOf(tabs[0]));
  return { follow, clear };
})();
