-- No table changes. The header, the history and the journal have fields from here on that schema 2
-- lacks: paused triggers, commands that run out of turn, and gaps in the history. A program that
-- does not know them would misread the world, and this number keeps it out.
SELECT 1;
