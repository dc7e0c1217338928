@import ringside.reports.render.page.Chart
@import ringside.reports.render.page.Distributions
@import ringside.reports.render.page.Grid
@import ringside.reports.render.page.ReportPart
@param ReportPart part
@if(part instanceof ReportPart.Findings findings)
  @template.findings(findings.digest())
@elseif(part instanceof ReportPart.ToDo toDo)
  <ul class="to-do">
    @for(var line : toDo.lines())
      <li>${line}</li>
    @endfor
  </ul>
@elseif(part instanceof ReportPart.Remarks said)
  <ul class="findings">
    @for(var remark : said.remarks())
      <li class="${ringside.plan.Names.of(remark.severity())}">${remark.sentence()}</li>
    @endfor
  </ul>
@elseif(part instanceof ReportPart.Facts facts && facts.isFolded())
  <details>
    <summary>${facts.title()}</summary>
    @template.facts(facts)
  </details>
@elseif(part instanceof ReportPart.Facts facts)
  @template.facts(facts)
@elseif(part instanceof ReportPart.Paragraph paragraph)
  <p class="${paragraph.isQuiet() ? "quiet" : null}">${paragraph.text()}</p>
@elseif(part instanceof ReportPart.Aside aside)
  <p class="${aside.isHint() ? "quiet hint" : null}">${aside.text()}</p>
@elseif(part instanceof ReportPart.HeatMaps links)
  <h3>${links.title()}</h3>
  <p class="quiet">${links.method()}</p>
  <div class="links">
    <div class="choices">
      <label>From <select autocomplete="off"></select></label>
      <label>To <select autocomplete="off"></select></label>
    </div>
    <div role="status"></div>
    <div class="pair">
      @for(var map : links.maps())
        <figure class="heat-map" data-heat-map="${map.pointerData()}">
          <div class="square">
            @template.heatmap(map)
          </div>
          <div class="frame" hidden></div>
          <div class="tip" hidden></div>
        </figure>
      @endfor
    </div>
  </div>
  <p class="quiet hint">Point at a cell or tap it, move by the arrow keys, or choose a host or a rank by name.</p>
@elseif(part instanceof Chart chart)
  <div class="panel" data-panel="${chart.json()}">
    <h3>${chart.title()}</h3>
    <div class="pair">
      <figure>
        <figcaption><strong>Time by size</strong> ${chart.timeLegend()}</figcaption>
        <div class="chart time"></div>
      </figure>
      <figure>
        <figcaption><strong>Bus bandwidth by size</strong> ${chart.unit().label()}, from the ${chart.statistic()}</figcaption>
        <div class="chart busbw"></div>
      </figure>
      @if(!chart.reference().isEmpty())
        <figure class="below">
          <figcaption><strong>Time over that of ${chart.reference()}</strong> ${chart.ratioLegend()}</figcaption>
          <div class="chart ratio"></div>
        </figure>
      @endif
    </div>
  </div>
@elseif(part instanceof Distributions distributions)
  <div class="distribution" data-distribution="${distributions.json()}">
    <h3>Distribution of a point</h3>
    <figure>
      <div class="choices">
        <label>Series <select class="curve" autocomplete="off"></select></label>
        <label>Size <select class="size" autocomplete="off"></select></label>
      </div>
      <figcaption><strong>Time by percentile</strong> <span class="summary"></span></figcaption>
      <div class="chart"></div>
    </figure>
  </div>
@elseif(part instanceof ReportPart.Picture picture)
  <div class="scroll picture" tabindex="0" role="group" aria-label="${picture.description()}">$unsafe{picture.svg()}</div>
@elseif(part instanceof ReportPart.SourceText listing)
  <h3>${listing.script().path()}</h3>
  <pre><code>${listing.script().text()}</code></pre>
@elseif(part instanceof Grid grid)
  <h3>${grid.title()}</h3>
  @template.grid(grid)
@endif
