// @ts-check
const box = /** @type {HTMLInputElement} */ (document.querySelector("#search"));
const nothing = /** @type {HTMLElement} */ (document.querySelector("#nothing"));
const sections = [...document.querySelectorAll("section")].map((section) => ({
  section,
  count: /** @type {HTMLElement} */ (document.querySelector(`[data-counts="${section.id}"]`)),
  cards: [...section.querySelectorAll("article")].map((card) => ({ card, text: card.textContent.toLowerCase() })),
}));

/** Shows the cards that have every word. */
function search() {
  const words = box.value.toLowerCase().split(/\s+/);
  for (const { section, count, cards } of sections) {
    for (const { card, text } of cards) card.hidden = !words.every((word) => text.includes(word));
    const shown = cards.filter(({ card }) => !card.hidden).length;
    count.textContent = String(shown);
    section.hidden = shown === 0;
  }
  nothing.hidden = sections.some(({ section }) => !section.hidden);
}

box.addEventListener("input", search);
// A link may lead to a card that the search hides.
document.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLAnchorElement && target.closest("article")) {
    box.value = "";
    search();
  }
});
