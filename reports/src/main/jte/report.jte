@import ringside.reports.render.page.Assets
@import ringside.reports.render.page.Report
@param Report report
<!DOCTYPE html>
<html lang="en">
@template.head(report.tab(), Assets.styles())
<body>
<header>
  <h1>${report.name()}</h1>
  <p class="quiet">${report.byline()}</p>
  <nav>
    @for(var section : report.sections())
      <a href="#${section.id()}">${section.title()}</a>
    @endfor
    <a class="history" href="${report.history().isEmpty() ? null : report.history()}" hidden="${report.history().isEmpty()}">History of this run</a>
  </nav>
</header>
<main>
  @for(var section : report.sections())
    <section id="${section.id()}">
      @if(section.lead().isEmpty())
        <h2>${section.title()}</h2>
      @else
        <h2><span class="quiet">${section.lead()}</span> ${section.title()}</h2>
      @endif
      @for(var part : section.parts())
        @template.part(part)
      @endfor
    </section>
  @endfor
</main>
<script>$unsafe{Assets.scripts("panels.js", "distribution.js", "heatmap.js")}</script>
</body>
</html>
