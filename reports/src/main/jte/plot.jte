@import ringside.reports.render.page.Plot
@param Plot plot
!{int height = plot.legendY(plot.lines().size());}
<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="${plot.title()}" width="${Plot.WIDTH}" height="${height}" viewBox="0 0 ${Plot.WIDTH} ${height}" font-family="system-ui, sans-serif" font-size="13" fill="#768390">
  <text x="${Plot.LEFT}" y="18" font-weight="600">${plot.title()}</text>
  @for(var mark : plot.across())
    <path d="M${mark.at()},${Plot.TOP}V${Plot.BOTTOM}" stroke="#768390" stroke-opacity="0.25"></path>
    <text x="${mark.at()}" y="${Plot.BOTTOM + 20}" text-anchor="middle">${mark.text()}</text>
  @endfor
  @for(var mark : plot.up())
    <path d="M${Plot.LEFT},${mark.at()}H${Plot.RIGHT}" stroke="#768390" stroke-opacity="0.25"></path>
    <text x="${Plot.LEFT - 8}" y="${mark.at() + 4}" text-anchor="end">${mark.text()}</text>
  @endfor
  @for(int index = 0; index < plot.lines().size(); index++)
    !{var line = plot.lines().get(index);}
    <marker id="dot${index}" viewBox="-5 -5 10 10" markerWidth="10" markerHeight="10" markerUnits="userSpaceOnUse">
      <path d="${line.marker()}" fill="${line.colour()}"></path>
    </marker>
    @if(!line.spread().isEmpty())
      <polygon points="${line.spread()}" fill="${line.colour()}" fill-opacity="${30 / (plot.lines().size() + 1) / 100.0}"></polygon>
    @endif
    <g fill="none" stroke="${line.colour()}">
      <polyline points="${line.medians()}" stroke-width="${line.fit().isEmpty() ? 1.75 : 0.5}" marker-start="url(#dot${index})" marker-mid="url(#dot${index})" marker-end="url(#dot${index})"></polyline>
      @if(!line.fit().isEmpty())
        <path d="${line.fit()}" stroke-width="1.75" stroke-dasharray="5 3"></path>
      @endif
      <path d="M${Plot.LEFT},${plot.legendY(index) - 4}h9h9" stroke-width="1.75" marker-mid="url(#dot${index})"></path>
    </g>
    <text x="${Plot.LEFT + 26}" y="${plot.legendY(index)}">${line.label()}</text>
  @endfor
</svg>
