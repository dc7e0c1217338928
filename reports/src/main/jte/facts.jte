@import ringside.reports.render.page.ReportPart.Facts
@param Facts facts
<dl class="facts">
  @for(var fact : facts.facts())
    <div><dt>${fact.name()}</dt><dd>${fact.text()}</dd></div>
  @endfor
</dl>
