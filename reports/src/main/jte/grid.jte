@import ringside.reports.render.page.Grid
@param Grid grid
<div class="scroll" tabindex="0" role="group" aria-label="${grid.title()}">
  <table aria-label="${grid.title()}">
    <thead>
      <tr>
        @for(int column = 0; column < grid.headings().size(); column++)
          !{var heading = grid.headings().get(column);}
          <th class="${grid.classes(column, heading.figures() ? "figure" : "")}"><button type="button">${heading.name()}</button></th>
        @endfor
      </tr>
    </thead>
    <tbody>
      @for(var row : grid.rows())
        <tr>
          @for(int column = 0; column < row.size(); column++)
            !{var cell = row.get(column);}
            !{int length = cell.text().length();}
            !{var classes = grid.classes(column, length > 60 ? "long" : "", length > 12 && grid.isPinned(column) ? "wraps" : "");}
            @if(grid.headings().get(column).figures())
              <td class="${classes}" data-value="${cell.value()}">${cell.text()}</td>
            @elseif(cell.href() != null)
              <td class="${classes}"><a href="${cell.href()}">${cell.text()}</a></td>
            @else
              <td class="${classes}">${cell.text()}</td>
            @endif
          @endfor
        </tr>
      @endfor
    </tbody>
  </table>
</div>
@if(grid.omitted() > 0)
  <p class="quiet">${grid.omission()}</p>
@endif
