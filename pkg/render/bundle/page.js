"use strict";
// Adds filters to each long list. Without this script the page shows everything.
const SHORT = 8, FIRST = 25, CHOICES = 40;

function make(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

// Case and accents do not count in a search.
function plain(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

function cellText(row, column) {
  return row.cells[column].textContent.trim();
}

function menusOf(list, items) {
  if (list.dataset.noun !== "rows") return [];
  return [...list.querySelectorAll("thead th")].flatMap((heading, column) => {
    const values = [...new Set(items.map(row => cellText(row, column)))].sort();
    if (values.length < 2 || values.length > Math.min(CHOICES, items.length / 2) || values.some(value => value.length > 50)) return [];
    const menu = make("select", { ariaLabel: heading.textContent, column, values });
    menu.append(new Option(heading.textContent + ": all"), ...values.map(value => new Option(value || "(empty)")));
    return [menu];
  });
}

function addFilters(list) {
  const items = [...list.querySelector("[data-items]").children];
  if (items.length <= SHORT) return;
  const noun = list.dataset.noun, first = noun === "rows" ? FIRST : 10;
  const search = make("input", { type: "search", placeholder: "Filter " + noun, ariaLabel: "Filter " + noun });
  const menus = menusOf(list, items), status = make("output"), more = make("button"), bar = make("div", { className: "filters" });
  let texts, limit = first;

  function update() {
    const words = plain(search.value).split(/\s+/).filter(Boolean), chosen = menus.filter(menu => menu.selectedIndex > 0);
    if (words.length) texts ??= items.map(item => plain([...item.querySelectorAll("td, dd, h3, p")].map(part => part.textContent).join(" ")));
    let matches = 0;
    items.forEach((item, i) => {
      item.hidden = !words.every(word => texts[i].includes(word)) ||
        !chosen.every(menu => cellText(item, menu.column) === menu.values[menu.selectedIndex - 1]);
      item.classList.toggle("later", !item.hidden && ++matches > limit);
    });
    // A printed page must show that it was filtered, and by what.
    const filters = [search.value.trim(), ...chosen.map(menu => menu.ariaLabel + ": " + menu.value)].filter(Boolean);
    const total = items.length.toLocaleString("en") + " " + noun;
    status.textContent = filters.length ? `${matches.toLocaleString("en")} of ${total}, filtered by ${filters.join("; ")}` : total;
    more.hidden = matches <= limit;
    more.textContent = "Show all " + matches.toLocaleString("en");
  }

  bar.addEventListener("input", () => { limit = first; update(); });
  more.addEventListener("click", () => { limit = Infinity; update(); });
  bar.append(search, ...menus, status);
  list.prepend(bar);
  list.append(more);
  update();
}

// A link may lead to an agent that a filter hides.
function reveal(hash) {
  const agent = document.getElementById(hash.slice(1));
  if (agent?.tagName !== "ARTICLE") return;
  agent.hidden = false;
  agent.classList.remove("later");
  agent.scrollIntoView();
}

document.querySelectorAll(".list").forEach(addFilters);
document.addEventListener("click", event => reveal(event.target.closest("a")?.getAttribute("href") ?? ""));
reveal(location.hash);
