//! Writes the least that a spreadsheet would open as xlsx, ods or xls.

use std::fmt::Write as _;
use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

/// A cell that parses as a float is stored as one. `=?` is a formula with no stored value, and `=5` one with.
pub type Rows = Vec<Vec<String>>;

fn number(cell: &str) -> Option<f64> {
    cell.parse().ok().filter(|number: &f64| number.is_finite())
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

pub fn zipped(entries: &[(String, String)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn xlsx(sheets: &[(String, Rows)]) -> Vec<u8> {
    let sheets: Vec<_> =
        sheets.iter().map(|(name, rows)| (name.as_str(), xlsx_rows(rows))).collect();
    xlsx_of_xml(&sheets)
}

pub fn xlsx_rows(rows: &Rows) -> String {
    let mut xml = String::new();
    for (cells, row) in rows.iter().zip(1..) {
        write!(xml, "<row r=\"{row}\">").unwrap();
        for (cell, letter) in cells.iter().zip('A'..='Z').filter(|(cell, _)| !cell.is_empty()) {
            let content = match cell
                .strip_prefix('=')
                .filter(|rest| *rest == "?" || number(rest).is_some())
            {
                Some("?") => "><f>1+1</f>".to_owned(),
                Some(stored) => format!("><f>1+1</f><v>{stored}</v>"),
                None if number(cell).is_some() => format!("><v>{cell}</v>"),
                None => format!(" t=\"inlineStr\"><is><t>{}</t></is>", escaped(cell)),
            };
            write!(xml, "<c r=\"{letter}{row}\"{content}</c>").unwrap();
        }
        xml += "</row>";
    }
    xml
}

/// Each sheet's rows may be followed by its `<mergeCells>`. Style 1 strikes a cell out, and styles 2
/// to 4 show it with `$`, `€` and `USD`.
pub fn xlsx_of_xml(sheets: &[(&str, String)]) -> Vec<u8> {
    const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    const STYLES: &str = "<styleSheet><numFmts><numFmt numFmtId=\"164\" formatCode=\"&quot;$&quot;0\"/>\
        <numFmt numFmtId=\"165\" formatCode=\"0 [$€-407]\"/>\
        <numFmt numFmtId=\"166\" formatCode=\"[$USD] 0\"/></numFmts>\
        <fonts><font></font><font><strike/></font></fonts>\
        <cellXfs><xf fontId=\"0\"></xf><xf fontId=\"1\"></xf>\
        <xf numFmtId=\"164\"></xf><xf numFmtId=\"165\"></xf><xf numFmtId=\"166\"></xf></cellXfs></styleSheet>";
    let link = |id, kind, target: &str| {
        format!("<Relationship Id=\"r{id}\" Type=\"{RELATIONS}/{kind}\" Target=\"{target}\"/>")
    };
    let (mut entries, mut listed, mut links) = (Vec::new(), String::new(), String::new());
    for ((name, rows), id) in sheets.iter().zip(1..) {
        let (rows, merged) = rows.split_at(rows.find("<mergeCells>").unwrap_or(rows.len()));
        entries.push((
            format!("xl/worksheets/{id}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData>{merged}</worksheet>"),
        ));
        listed += &format!("<sheet name=\"{name}\" sheetId=\"{id}\" r:id=\"r{id}\"/>");
        links += &link(id, "worksheet", &format!("worksheets/{id}.xml"));
    }
    let relationships = |links| format!("<Relationships>{links}</Relationships>");
    entries.extend([
        ("_rels/.rels".into(), relationships(link(0, "officeDocument", "xl/workbook.xml"))),
        ("xl/_rels/workbook.xml.rels".into(), relationships(links)),
        ("xl/styles.xml".into(), STYLES.into()),
        (
            "xl/workbook.xml".into(),
            format!("<workbook xmlns:r=\"{RELATIONS}\"><sheets>{listed}</sheets></workbook>"),
        ),
    ]);
    zipped(&entries)
}

pub fn ods(sheets: &[(String, Rows)]) -> Vec<u8> {
    let cell = |cell: &String| match number(cell) {
        _ if cell.is_empty() => "<table:table-cell/>".to_owned(),
        Some(_) => {
            format!("<table:table-cell office:value-type=\"float\" office:value=\"{cell}\"/>")
        }
        None => format!(
            "<table:table-cell office:value-type=\"string\"><text:p>{}</text:p></table:table-cell>",
            escaped(cell)
        ),
    };
    let row = |cells: &Vec<String>| {
        format!("<table:table-row>{}</table:table-row>", cells.iter().map(cell).collect::<String>())
    };
    let sheets: Vec<_> =
        sheets.iter().map(|(name, rows)| (name.as_str(), rows.iter().map(row).collect())).collect();
    ods_of_xml(&sheets)
}

pub fn ods_of_xml(sheets: &[(&str, String)]) -> Vec<u8> {
    let table = |(name, rows): &(&str, String)| {
        format!("<table:table table:name=\"{name}\">{rows}</table:table>")
    };
    let tables: String = sheets.iter().map(table).collect();
    zipped(&[
        ("mimetype".into(), "application/vnd.oasis.opendocument.spreadsheet".into()),
        ("META-INF/manifest.xml".into(), "<manifest:manifest></manifest:manifest>".into()),
        (
            "content.xml".into(),
            format!("<office:document-content>{tables}</office:document-content>"),
        ),
    ])
}

/// One sheet of BIFF8 records, with each cell at its row and column.
pub fn xls<'c>(cells: impl Iterator<Item = (u16, u16, &'c str)>) -> Vec<u8> {
    let record = |kind: u16, body: &[u8]| {
        [&kind.to_le_bytes(), &(body.len() as u16).to_le_bytes(), body].concat()
    };
    let begin = |what: u8| record(0x809, &[0, 6, what, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    let globals = |sheet_at: u32| {
        let sheet = record(0x85, &[&sheet_at.to_le_bytes()[..], b"\0\0\x04\0Plan"].concat());
        [begin(5), record(0x42, &1200u16.to_le_bytes()), sheet, record(0x0a, &[])].concat()
    };
    let mut stream = [globals(globals(0).len() as u32), begin(0x10)].concat();
    for (row, column, cell) in cells.filter(|cell| !cell.2.is_empty()) {
        let place = [row, column, 0].map(u16::to_le_bytes).concat();
        let letters: Vec<_> = cell.encode_utf16().flat_map(u16::to_le_bytes).collect();
        stream.extend(match number(cell) {
            Some(number) => record(0x203, &[&place[..], &number.to_le_bytes()].concat()),
            None => record(
                0x204,
                &[&place[..], &(letters.len() as u16 / 2).to_le_bytes(), &[1], &letters].concat(),
            ),
        });
    }
    stream.extend(record(0x0a, &[]));
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    file.create_stream("Workbook").unwrap().write_all(&stream).unwrap();
    file.flush().unwrap();
    file.into_inner().into_inner()
}

pub fn placed(rows: &Rows) -> impl Iterator<Item = (u16, u16, &str)> {
    rows.iter().zip(0..).flat_map(|(cells, row)| {
        cells.iter().zip(0..).map(move |(cell, column)| (row, column, cell.as_str()))
    })
}
