// Loaded before the body, so that a page never flashes in the other theme.
(() => {
  const root = document.documentElement;
  const KEY = "mka-theme";
  const isDark = () =>
    root.dataset.theme
      ? root.dataset.theme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;

  // A browser may refuse storage to a file. The choice then lasts for one page.
  function withStorage(use) {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  }

  root.classList.add("scripted");
  const chosen = withStorage((storage) => storage.getItem(KEY));
  if (chosen) root.dataset.theme = chosen;

  addEventListener("DOMContentLoaded", () => {
    const button = document.getElementById("theme");
    const label = () => (button.textContent = isDark() ? "Light theme" : "Dark theme");
    label();
    button.addEventListener("click", () => {
      root.dataset.theme = isDark() ? "light" : "dark";
      withStorage((storage) => storage.setItem(KEY, root.dataset.theme));
      label();
    });
  });
})();
