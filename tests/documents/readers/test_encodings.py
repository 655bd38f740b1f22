"""Text that is not in UTF-8."""

import pytest

from tests.documents.samples.office import archive

pytestmark = pytest.mark.libraries


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Item,Price\nTea,£7.50", "cp1252"),
        ("José,Zoë,€5 “net”", "cp1252"),
        ("Größe,Maße,Äußeres,informação", "cp1252"),
        ("Имя,Город\nИван Петров,Москва\nАнна Смирнова,Новосибирск", "cp1251"),
        ("名前,住所\n山田太郎,東京都港区\nさとうはなこ,大阪府のどこかです", "cp932"),
        ("姓名,地址\n张三,北京市朝阳区\n李四,这是上海市的一个地方", "gb18030"),
        ("이름,주소\n홍길동,서울특별시 강남구\n김철수,부산광역시에 있습니다", "cp949"),
        ("Όνομα,Πόλη\nΓιώργος Παπαδόπουλος,Αθήνα\nΜαρία Νικολάου,Θεσσαλονίκη", "cp1253"),
    ],
    ids=lambda value: value if value.isascii() else "",
)
def test_unlabelled_text_is_western_unless_plainly_in_another_script(convert, tmp_path, text, encoding):
    result = convert(archive(tmp_path / "a.zip", {"a.csv": text.encode(encoding)}))
    assert text in result.text
    assert f"was read as {encoding.replace('cp1252', 'windows-1252')}." in result.text


@pytest.mark.parametrize(
    ("label", "encoding", "text"),
    [
        ("iso-8859-1", "cp1252", "€500 “final”"),
        ("us-ascii", "utf-8", "café"),
        ("ks_c_5601-1987", "cp949", "똠방각하"),
        ("gb2312", "gbk", "朱镕基"),
        ("utf-7", "utf-7", "£5"),
    ],
)
def test_a_label_means_what_it_does_to_a_browser(convert, tmp_path, label, encoding, text):
    head = f"From: a@example.com\nContent-Type: text/plain; charset={label}\n\n"
    (tmp_path / "a.eml").write_bytes(head.encode() + text.encode(encoding))
    result = convert(tmp_path / "a.eml")
    assert (result.lines[-1], result.notes) == (text, "")


def test_an_attachments_name_may_hold_raw_bytes(convert, tmp_path):
    head = "From: a@example.com\nContent-Disposition: attachment; filename=ciële.txt\n\nHi"
    (tmp_path / "a.eml").write_bytes(head.encode())
    assert "## File: `ciële.txt`" in convert(tmp_path / "a.eml").lines


@pytest.mark.parametrize("encoding", ["utf-8", "koi8-r"])
def test_a_header_may_mix_raw_bytes_with_encoded_words(convert, tmp_path, encoding):
    head = "From: a@example.com\nSubject: Да =?utf-8?q?caf=C3=A9?=\nContent-Type: text/plain; charset=koi8-r\n\nHi"
    (tmp_path / "a.eml").write_bytes(head.encode(encoding))
    assert convert(tmp_path / "a.eml").lines[0] == "# Да café"
