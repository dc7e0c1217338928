@import ringside.reports.render.page.HeatMap
@param HeatMap map
!{int side = HeatMap.SIDE;}
!{double ring = Math.max(9, map.cell() - 2);}
!{var scale = map.scaleLabels();}
<svg xmlns="http://www.w3.org/2000/svg" viewBox="-120 -32 620 656" width="620" height="656" role="img" aria-label="${map.title()} of each link" font-family="system-ui, sans-serif" font-size="11" fill="#768390">
  <rect width="${side}" height="${side}" fill-opacity="0.2"></rect>
  <text class="key" y="-12" font-size="14" font-weight="600">${map.title()}</text>
  <image class="cells" width="${side}" height="${side}" style="image-rendering: ${map.cell() < 1.5 ? "auto" : "pixelated"}" href="${map.cellsImage()}"></image>
  @for(double at : map.borders())
    <path d="M${at} 0v${side}M0 ${at}h${side}" stroke="#fff" stroke-width="0.8"></path>
  @endfor
  @for(var mark : map.figures())
    <text x="${mark.x()}" y="${mark.y() + 4}" text-anchor="middle" font-size="${Math.min(13, map.cell() / 6.8)}" fill="${mark.onDark() ? "#fff" : "#1c2128"}">${mark.text()}</text>
  @endfor
  @for(var mark : map.rings())
    <rect x="${mark.x() - ring / 2}" y="${mark.y() - ring / 2}" width="${ring}" height="${ring}" fill="none" stroke="#f2303c" stroke-width="2"></rect>
    <rect x="${mark.y() - ring / 2}" y="${mark.x() - ring / 2}" width="${ring}" height="${ring}" fill="none" stroke="#f2303c" stroke-width="2"></rect>
  @endfor
  <g class="${map.hasShortLabels() ? "short" : null}" text-anchor="end">
    @for(var mark : map.labels())
      <text x="-5" y="${mark.y() + 4}">${mark.text()}</text>
      <text transform="translate(${mark.x() + 3} ${side + 9}) rotate(-45)">${mark.text()}</text>
    @endfor
  </g>
  <image class="scale" y="${side + 100}" width="${side}" height="12" preserveAspectRatio="none" href="${map.scaleImage()}"></image>
  <text class="key" y="${side + 132}">${scale.get(0)}</text>
  <text class="key" x="${side / 2}" y="${side + 132}" text-anchor="middle">${scale.get(1)}</text>
  <text class="key" x="${side}" y="${side + 132}" text-anchor="end">${scale.get(2)}</text>
</svg>
