@import ringside.reports.render.page.Plot
@import ringside.reports.render.page.StepTimeline
@param StepTimeline timeline
!{int bottom = timeline.bottom();}
<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="${timeline.title()}" width="${Plot.WIDTH}" height="${bottom + 70}" viewBox="0 0 ${Plot.WIDTH} ${bottom + 70}" font-family="system-ui, sans-serif" font-size="13" fill="#768390">
  <text x="8" y="18" font-weight="600">${timeline.title()}</text>
  @for(var mark : timeline.ticks())
    <path d="M${mark.at()},${StepTimeline.TOP}V${bottom}" stroke="#768390" stroke-opacity="0.25"></path>
    <text x="${mark.at()}" y="${bottom + 18}" text-anchor="middle">${mark.text()}</text>
  @endfor
  @for(int index = 0; index < timeline.rows().size(); index++)
    !{var row = timeline.rows().get(index);}
    <text x="8" y="${StepTimeline.TOP + index * StepTimeline.ROW_HEIGHT + 15}">${row.label()}</text>
    <path d="${row.alone()}" fill="${row.colour()}" fill-opacity="0.3" stroke="${row.colour()}" stroke-width="0.5"></path>
    <path d="${row.exposed()}" fill="${row.colour()}"></path>
  @endfor
  <path d="M${timeline.stepAt()},${StepTimeline.TOP - 6}V${bottom}" stroke="#768390" stroke-width="1.5" stroke-dasharray="5 3"></path>
  <text x="8" y="${bottom + 42}">Wide bar: a call alone. Narrow bar: the time that it adds. Dashed: the whole step.</text>
  <text x="8" y="${bottom + 60}">${timeline.remark()}</text>
</svg>
