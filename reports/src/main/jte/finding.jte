@import ringside.plan.Names
@import ringside.reports.analysis.findings.Finding
@import ringside.reports.render.page.HistoryPage
@import ringside.reports.render.words.HistoryWords
@import ringside.reports.render.words.Statement
@param Statement statement
<li class="${Names.of(statement.finding().severity())}">
  @if(statement.isWarning())
    <strong>Warning:</strong>
  @endif
  ${statement.sentence()}
  @if(!statement.details().isEmpty())
    <details>
      <summary>Details</summary>
      <ul>
        @for(var detail : statement.details())
          <li>${detail}</li>
        @endfor
      </ul>
    </details>
  @endif
  @if(statement.finding() instanceof Finding.OfNight event)
    <a href="${HistoryPage.link(event.night())}">Open run ${event.night().number()}</a>
    <p class="changes">
      @if(event.night().changes().isEmpty())
        That run records no change in the machine.
      @else
        Changed that night: ${HistoryPage.changes(event.night())}.
      @endif
    </p>
  @endif
  @if(statement.finding() instanceof Finding.Stepped stepped)
    <details open="${stepped.steps().size() <= 5}">
      <summary>${stepped.steps().size()} series</summary>
      <ul>
        @for(var step : stepped.steps())
          <li><a href="${HistoryPage.link(step)}">${step.trend().label()}</a>: ${HistoryWords.effect(step)}</li>
        @endfor
      </ul>
    </details>
  @endif
</li>
