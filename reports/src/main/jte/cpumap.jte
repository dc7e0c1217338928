@import ringside.reports.render.page.CpuMap
@param CpuMap map
<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="${CpuMap.DESCRIPTION}" width="${CpuMap.WIDTH}" height="${map.height()}" viewBox="0 0 ${CpuMap.WIDTH} ${map.height()}" font-family="system-ui, sans-serif" font-size="13" fill="#768390">
  !{int legend = CpuMap.LEFT;}
  @for(var use : CpuMap.CpuUse.values())
    <rect x="${legend}" y="${8 - use.height / 2}" width="12" height="${use.height}" fill="${use.colour}"></rect>
    <text x="${legend + 18}" y="13">${use.meaning}</text>
    !{legend += 40 + 7 * use.meaning.length();}
  @endfor
  <text x="${CpuMap.LEFT - 8}" y="${map.ticks().getFirst().y()}" text-anchor="end">CPU</text>
  @for(var tick : map.ticks())
    <text x="${tick.x()}" y="${tick.y()}" text-anchor="middle">${tick.text()}</text>
  @endfor
  @for(var heading : map.headings())
    <text x="${heading.x()}" y="${heading.y()}" font-weight="600">${heading.text()}</text>
  @endfor
  @for(var row : map.rows())
    <g>
      <title>${row.name()}: CPUs ${row.cpus()}</title>
      <text x="${CpuMap.LEFT - 8}" y="${row.y() + 13}" text-anchor="end">${row.name()}</text>
      <rect x="${CpuMap.LEFT}" y="${row.y()}" width="${map.rowWidth()}" height="${CpuMap.ROW - 2}" fill-opacity="0.15"></rect>
      @for(var bar : row.bars())
        <rect x="${bar.x()}" y="${row.y() + (CpuMap.ROW - 2 - bar.use().height) / 2}" width="${bar.width()}" height="${bar.use().height}" fill="${bar.use().colour}"></rect>
      @endfor
    </g>
  @endfor
</svg>
