//! What a workbook shows a person, or hides from one, that its cells do not tell.

use std::io::{BufReader, Cursor, Read};

use quick_xml::events::{BytesStart, Event};

#[derive(Clone, Copy, Debug, Default)]
pub struct Unseen {
    pub has_hidden_rows: bool,
    pub has_comments: bool,
}

impl Unseen {
    /// Nothing is found in a workbook that is not of XML.
    pub fn in_workbook(bytes: &[u8]) -> Self {
        let mut unseen = Self::default();
        let Ok(mut zip) = zip::ZipArchive::new(Cursor::new(bytes)) else { return unseen };
        for index in 0..zip.len() {
            let Ok(entry) = zip.by_index(index) else { continue };
            let Ok(name) = entry.name().map(|name| name.into_owned()) else { continue };
            unseen.has_comments |= name.starts_with("xl/comments");
            if name == "content.xml" || name.starts_with("xl/worksheets/") && name.ends_with(".xml")
            {
                unseen.search(entry);
            }
        }
        unseen
    }

    fn search(&mut self, xml: impl Read) {
        let mut reader = quick_xml::Reader::from_reader(BufReader::new(xml));
        let (mut buffer, mut is_hidden) = (Vec::new(), false);
        loop {
            buffer.clear();
            let tag = match reader.read_event_into(&mut buffer) {
                Ok(Event::Start(tag) | Event::Empty(tag)) => tag,
                Ok(Event::Eof) | Err(_) => return,
                Ok(_) => continue,
            };
            match tag.local_name().as_ref() {
                "row" | "table-row" => is_hidden = hides(&tag),
                // A value in an xlsx, or a paragraph in an ods. A hidden row that is empty changes nothing.
                "v" | "is" | "p" => self.has_hidden_rows |= is_hidden,
                "annotation" => self.has_comments = true,
                _ => {}
            }
        }
    }
}

fn hides(row: &BytesStart) -> bool {
    row.attributes().flatten().any(|attribute| {
        matches!(
            (attribute.key.as_ref(), &*attribute.value),
            ("hidden", "1" | "true") | ("table:visibility", "collapse" | "filter")
        )
    })
}
