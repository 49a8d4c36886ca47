package dev.goose.internal.csv;

import static com.google.common.truth.Truth.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DecimalMarkTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1.5       | true  | false
          0.125     | true  | false
          1234.567  | true  | false
          1,234.567 | true  | false
          1 234.567 | true  | false
          1.234e5   | true  | false
          1.234     | false | true
          -12.345   | false | true
          1.234.567 | false | false
          1234      | false | false
          """)
  void aNumberShowsItsMarkUnlessThatMayBeForThousands(String cell, boolean shown, boolean either) {
    String swapped = cell.replace('.', '#').replace(',', '.').replace('#', ',');
    assertThat(DecimalMark.POINT.isShownBy(cell)).isEqualTo(shown);
    assertThat(DecimalMark.COMMA.isShownBy(swapped)).isEqualTo(shown);
    assertThat(DecimalMark.POINT.isAmbiguousIn(cell)).isEqualTo(either);
    assertThat(DecimalMark.COMMA.isAmbiguousIn(swapped)).isEqualTo(either);
    assertThat(DecimalMark.COMMA.isShownBy(cell)).isFalse();
  }
}
