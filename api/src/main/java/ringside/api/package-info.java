/**
 * Runs Ringside's scripts from Java or Groovy. Start at {@link ringside.api.Ringside}.
 *
 * <p>This package is the library's whole interface. Every other class may change in any release.
 */
@NullMarked
package ringside.api;

import org.jspecify.annotations.NullMarked;
