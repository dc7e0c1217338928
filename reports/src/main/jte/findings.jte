@import ringside.reports.render.words.Digest
@param Digest digest
<ul class="findings">
  @for(var statement : digest.first())
    @template.finding(statement)
  @endfor
</ul>
@if(!digest.rest().isEmpty())
  <details>
    <summary>${digest.restTitle()}</summary>
    <ul class="findings">
      @for(var statement : digest.rest())
        @template.finding(statement)
      @endfor
    </ul>
  </details>
@endif
