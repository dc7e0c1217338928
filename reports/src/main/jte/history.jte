@import ringside.reports.render.page.Assets
@import ringside.reports.render.page.HistoryPage
@param HistoryPage history
<!DOCTYPE html>
<html lang="en">
@template.head(history.name() + " · History", Assets.styles("history.css"))
<body>
<header>
  <h1>${history.name()}</h1>
  <p class="quiet">${history.byline()}</p>
  <nav>
    <a href="#what-to-do">What to do</a>
    <a href="#findings">Findings</a>
    <a href="#trend">Trend</a>
    <a href="#series">Series</a>
    <a href="#runs">Runs</a>
  </nav>
</header>
<main>
  <section id="what-to-do">
    <h2>What to do</h2>
    @template.part(history.whatToDo())
  </section>
  <section id="findings">
    <h2>Findings</h2>
    @template.findings(history.findings())
  </section>
  <section id="trend" data-history="${history.data()}">
    <h2><span class="quiet">Trend</span> <span class="label"></span></h2>
    <div class="choices">
      <label>Series <select class="curve" autocomplete="off"></select></label>
      <label>Size <select class="size" autocomplete="off"></select></label>
    </div>
    <div class="pair">
      <figure>
        <figcaption><strong>Time by run</strong> the median of a run's launches. A line marks a step at this size, and is dashed if that is not proven.</figcaption>
        <div class="chart"></div>
      </figure>
      <figure>
        <figcaption><strong>Every size by run</strong> against its first runs: a red cell is slower and a thin blue one faster, in full colour at 1.5 times.</figcaption>
        <div class="chart"></div>
      </figure>
    </div>
    <p class="quiet hint">Point at a chart or tap it to read a run, and drag across it to zoom. A dot opens its run, and the map chooses a size. By keyboard: ← and → read, Enter opens, ↑ and ↓ on the map choose, + and − zoom, and 0 shows all.</p>
    <details>
      <summary>These times as a table</summary>
      <div class="scroll times" tabindex="0" role="group" aria-label="Time by run">
        <table>
          <thead><tr><th>run</th><th>time</th><th>against the first runs</th></tr></thead>
          <tbody></tbody>
        </table>
      </div>
    </details>
  </section>
  <section id="series">
    <h2>Series</h2>
    <p><input type="search" placeholder="Filter by words" aria-label="Filter the series" autocomplete="off"> <span role="status"></span></p>
    @template.grid(history.series())
  </section>
  <section id="runs">
    <h2>Runs</h2>
    @template.grid(history.runs())
  </section>
</main>
<script>$unsafe{Assets.scripts("history.js", "series.js")}</script>
</body>
</html>
