import re

from memlint.output.github import render
from memlint.report import Report


def test_an_annotation(finding):
    assert render(Report(findings=(finding(),))) == (
        "::error file=.memory/a.md,line=7,endLine=7,col=5,endColumn=12,title=memlint (dangling-wikilink)"
        "::.memory/a.md:7:5: `[[old]]` matches no note. Repoint it.\n"
    )


def test_errors_come_first(finding):
    findings = tuple(finding(severity=severity) for severity in ("info", "warning", "error"))
    lines = render(Report(findings=findings)).splitlines()
    assert [line.split()[0] for line in lines] == ["::error", "::warning", "::notice"]


def test_old_findings_are_not_annotated(finding):
    assert render(Report(unchanged=(finding(),), existing=1, since="main")) == ""


def test_columns_are_left_out_for_several_lines_and_whole_files(finding):
    findings = (finding(end_line=9), finding(line=1, column=1, end_line=1, end_column=1))
    several, whole = render(Report(findings=findings)).splitlines()
    assert ",line=7,endLine=9,title=" in several
    assert ",line=1,endLine=1,title=" in whole


def test_properties_and_messages_are_escaped(finding):
    line = render(Report(findings=(finding(path="a,b:c%0A\r\n.md", problem="50%0A, or: more."),)))
    assert "file=a%2Cb%3Ac%250A%0D%0A.md," in line
    assert "50%250A, or: more." in line


def test_a_long_message_is_cut_before_it_is_escaped(finding):
    message = render(Report(findings=(finding(problem="%" * 5000),))).rstrip().split("::")[2]
    assert len(message.replace("%25", "%")) == 4096
    assert message.endswith("%25…")


def test_hostile_text_stays_inside_one_command(hostile):
    line = render(Report(findings=(hostile,))).removesuffix("\n")
    assert line.isprintable()
    assert "##[" not in line
    assert re.match(r"::error file=[^,:]+,line=7,endLine=7,col=5,endColumn=12,title=[^,:]+::", line)
