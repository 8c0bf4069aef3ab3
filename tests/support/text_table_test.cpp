#include "helpers/test_support.h"
#include "support/process.h"
#include "support/text_table.h"

using namespace statelens;

class TextTableTest : public QObject {
    Q_OBJECT

private slots:
    void textStaysText() {
        const TextTable table{
            "50% <i>", {"name", "value"}, {{"=SUM(A1), \"x\"", "-1.5"}, {"[a|b] \\input{x}_<b>", "-1+2"}}};
        QCOMPARE(toCsv(table), "name,value\n\"'=SUM(A1), \"\"x\"\"\",-1.5\n[a|b] \\input{x}_<b>,'-1+2\n");
        VERIFY_CONTAINS(toMarkdown(table), "| \\[a\\|b\\] \\\\input{x}\\_\\<b\\> | -1+2 |");
        VERIFY_CONTAINS(toLatex(table),
                        "{[}a\\textbar{}b] \\textbackslash{}input\\{x\\}\\_\\textless{}b\\textgreater{} & -1+2 \\\\");
        VERIFY_CONTAINS(toLatex(table), "\\caption{50\\% ");
        VERIFY_CONTAINS(toHtml(table), "<caption>50% &lt;i&gt;</caption>");
    }

    void aShellGetsEachWordAsItWas() {
        const std::string word = "it's $(a) \"b\" *; `c`\n";
        QCOMPARE(runProcess({"sh", "-c", shellCommand({"printf", "%s|", word, ""})}).output, word + "||");
    }
};

QTEST_GUILESS_MAIN(TextTableTest)
#include "text_table_test.moc"
