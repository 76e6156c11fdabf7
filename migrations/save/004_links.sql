-- No table changes. Chunks, the header, the history and the journal have fields from here on that
-- schema 3 lacks: long links, one-way faces and moves. A program that does not know them would
-- misread the world, and this number keeps it out.
SELECT 1;
